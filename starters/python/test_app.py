import pytest

from app import create_app


@pytest.fixture
def client():
    return create_app().test_client()


def test_an_idea_is_added_and_counted(client):
    page = client.post("/", data={"text": "A recipe box"}, follow_redirects=True).text
    assert "<li>A recipe box</li>" in page
    assert "1 idea<" in page


def test_a_blank_idea_is_left_out(client):
    page = client.post("/", data={"text": "  "}, follow_redirects=True).text
    assert "0 ideas" in page
