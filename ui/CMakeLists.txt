foreach(folder theme session canvas inspector source findings timeline buffers workspace streams constants export window)
    add_subdirectory(${folder})
endforeach()
