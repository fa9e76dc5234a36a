"""All amounts are in cents."""


def discount(amount, percent):
    return round(amount * percent / 100)


def total(prices, percent):
    amount = sum(prices)
    return amount + discount(amount, percent)
