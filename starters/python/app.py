from flask import Flask, redirect, render_template, request


def create_app():
    """Each app has its own data, so that each test starts afresh."""
    app = Flask(__name__)
    app.config["TEMPLATES_AUTO_RELOAD"] = True
    ideas = []

    @app.get("/")
    def show_ideas():
        return render_template("index.html", ideas=ideas)

    @app.post("/")
    def add_idea():
        if text := request.form.get("text", "").strip():
            ideas.append(text)
        return redirect("/", code=303)

    return app


if __name__ == "__main__":
    create_app().run(port=5000)
