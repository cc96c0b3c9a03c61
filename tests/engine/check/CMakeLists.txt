heddle_tests(check
    SUITES CaptureTest NodeRulesTest OrderRulesTest RulePropertiesTest
    LINKS heddle_capture heddle_check rapidcheck)
