"""One folder a framework or file format: when it applies, a query, and a few readers.

`inspection`, `prefilter` and `spec` run them, and name none. Each other module here is what several
frameworks of one language share.
"""
