"""A digest's results, or a part of them, ready to be drawn.

An `Edition` is a view of a digest. `scope`, `naming` and `forwarding` each make one edition from another. `Contents`
then works out the tables that a report shows of it, with the help of `selection` and `trends`, and `FrontPage`
chooses from those.
"""
