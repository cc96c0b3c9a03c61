heddle_tests(rules
    SUITES InputRulesTest NodeRulesTest OrderRulesTest RepeatTest RulePropertiesTest SignaturesTest
    LINKS heddle_format_heddle heddle_rules rapidcheck)
