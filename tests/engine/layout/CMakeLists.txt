heddle_tests(layout SUITES LayoutTest LINKS heddle_layout)
