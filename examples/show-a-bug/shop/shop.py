#!/usr/bin/python3
"""A tea shop's till. Its clock changes by itself, so a screen diff must leave that out."""
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

from prices import percent_off, total

GLib.set_prgname("shop")
rows = Gtk.Box(orientation="vertical", homogeneous=True, spacing=6, margin=12)
tins, coupon = Gtk.Entry(), Gtk.Entry()
for name, entry in [("Tins", tins), ("Coupon", coupon)]:
    entry.get_accessible().set_name(name)
    row = Gtk.Box()
    row.add(Gtk.Label(label=name, width_chars=9, xalign=0))
    row.pack_start(entry, True, True, 0)
    rows.add(row)
order, discount, amount = Gtk.Button(label="Order"), Gtk.Label(label="No coupon"), Gtk.Label(label="Total 0.00")
for widget in [order, discount, amount, Gtk.Label(label=time.strftime("Open since %H:%M:%S"))]:
    rows.add(widget)


def show_total(_button):
    off = percent_off(coupon.get_text())
    discount.set_text(f"{off}% off" if off else "No coupon")
    amount.set_text(f"Total {total(int(tins.get_text()), coupon.get_text()):.2f}")


order.connect("clicked", show_total)
window = Gtk.Window(title="Tea shop", default_width=320, child=rows)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
