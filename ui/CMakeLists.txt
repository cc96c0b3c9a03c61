foreach(folder theme session canvas inspector source findings timeline buffers workspace streams window)
    add_subdirectory(${folder})
endforeach()
