import unittest

from cart import discount, total


class CartTest(unittest.TestCase):
    def test_total_adds_up_the_prices(self):
        self.assertEqual(total([1000, 500], 0), 1500)

    def test_total_takes_off_the_discount(self):
        self.assertEqual(total([1000, 500], 10), 1350)

    def test_discount_is_a_share_of_the_amount(self):
        self.assertEqual(discount(2000, 25), 500)
