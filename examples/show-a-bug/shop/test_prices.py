import unittest

from prices import total


class Totals(unittest.TestCase):
    def test_a_coupon_takes_its_share_off(self):
        self.assertEqual(total(2, "TEA10"), 13.5)

    def test_an_unknown_coupon_takes_nothing_off(self):
        self.assertEqual(total(2, "FREE"), 15)
