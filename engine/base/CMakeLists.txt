heddle_engine_library(base SOURCES Files.cpp Units.cpp LINKS ZLIB::ZLIB)
