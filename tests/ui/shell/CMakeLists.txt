heddle_tests(shell SUITES DockTest WindowsTest LINKS heddle_test_window)
