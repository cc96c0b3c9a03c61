heddle_ui_library(record LINKS heddle_ui_model)
