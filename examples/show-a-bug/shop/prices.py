"""What an order costs. The planted bug: a coupon is known only in capitals."""

PRICE = 7.50
COUPONS = {"TEA10": 10}


def percent_off(coupon):
    return COUPONS.get(coupon.strip(), 0)


def total(tins, coupon):
    return tins * PRICE * (100 - percent_off(coupon)) / 100
