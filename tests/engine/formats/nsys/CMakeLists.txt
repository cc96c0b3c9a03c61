find_package(SQLite3 REQUIRED)

heddle_tests(nsys
    SUITES NsysCorpusTest NsysTest
    SOURCES ../Files.cpp
    LINKS heddle_analysis heddle_formats SQLite::SQLite3)
