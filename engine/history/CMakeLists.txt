heddle_engine_library(history SOURCES History.cpp Journal.cpp PredictedExecutable.cpp Predictor.cpp LINKS heddle_link)
