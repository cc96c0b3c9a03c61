foreach(folder theme session canvas inspector source findings timeline buffers workspace streams constants window)
    add_subdirectory(${folder})
endforeach()
