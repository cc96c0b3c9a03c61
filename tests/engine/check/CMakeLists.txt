heddle_tests(check
    SUITES CaptureTest InputRulesTest NodeRulesTest OrderRulesTest RulePropertiesTest
    LINKS heddle_capture heddle_check rapidcheck)
