heddle_engine_library(constants SOURCES ConstantEdits.cpp Sweep.cpp LINKS heddle_analysis)
