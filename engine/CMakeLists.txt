# Each folder uses only those before it.
foreach(folder base model predict trace/records trace analysis rules layout formats/heddle formats/hrec formats/codegen
               formats/snapshot formats protocol protocol/record lessons api)
    add_subdirectory(${folder})
endforeach()
if(HEDDLE_HAS_CUDA)
    foreach(folder gpu/toolkit gpu gpu/recorder)
        add_subdirectory(${folder})
    endforeach()
endif()
