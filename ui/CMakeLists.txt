foreach(folder theme session canvas inspector source findings timeline buffers workspace streams memory constants export profile window)
    add_subdirectory(${folder})
endforeach()
