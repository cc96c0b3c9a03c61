find_package(ICU REQUIRED COMPONENTS uc)
find_package(SQLite3 3.31 REQUIRED)

heddle_engine_library(formats LINKS heddle_layout heddle_format_hrec)
target_link_libraries(heddle_formats PRIVATE ICU::uc simdjson::simdjson SQLite::SQLite3)
