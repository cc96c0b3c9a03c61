heddle_engine_library(document
    SOURCES Cursor.cpp DocumentReader.cpp DocumentWriter.cpp JsonText.cpp Values.cpp
    LINKS heddle_graph nlohmann_json::nlohmann_json)
