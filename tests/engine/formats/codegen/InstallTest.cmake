# Installs BUILD, moves the result, builds resources/examples/embed against it, and checks a document with that program.
set(scratch ${BUILD}/install-test)
file(REMOVE_RECURSE ${scratch})

function(must)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

must(${CMAKE_COMMAND} --install ${BUILD} --prefix ${scratch}/first)
file(RENAME ${scratch}/first ${scratch}/prefix)
must(${scratch}/prefix/bin/heddle check ${scratch}/prefix/share/heddle/examples/layer-norm.heddle)
foreach(file heddle/manual/docs/glossary.md heddle/manual/LICENSE doc/heddle/manual/README.md
             heddle/lessons/01-first-graph/program.cu)
    if(NOT EXISTS ${scratch}/prefix/share/${file})
        message(FATAL_ERROR "share/${file} was not installed.")
    endif()
endforeach()
must(${CMAKE_COMMAND} -S ${SOURCE}/resources/examples/embed -B ${scratch}/example -DCMAKE_PREFIX_PATH=${scratch}/prefix
     -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS} -G ${GENERATOR})
must(${CMAKE_COMMAND} --build ${scratch}/example)

file(GLOB_RECURSE headers RELATIVE ${scratch}/prefix/include ${scratch}/prefix/include/*)
if(NOT headers STREQUAL heddle/heddle.h)
    message(FATAL_ERROR "One header should be public, not: ${headers}")
endif()
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${scratch}/example/heddle-embed-example RESOLVED_DEPENDENCIES_VAR libraries)
if(libraries MATCHES libQt OR NOT libraries MATCHES "${scratch}/prefix/[^;]*libheddle")
    message(FATAL_ERROR "The example should use the installed library and no Qt, not: ${libraries}")
endif()

# The document holds no facts, so only the installed heddle-gpu can tell that its kernel takes an argument.
file(WRITE ${scratch}/wrong.heddle [[{"heddle": 1, "source": ["extern \"C\" __global__ void k(int n) {}"],
    "constants": {"N": 32}, "nodes": [{"id": "a", "kind": "kernel", "function": "k", "grid": [1], "block": ["N"]}]}]])
execute_process(COMMAND ${scratch}/example/heddle-embed-example ${scratch}/wrong.heddle N 4096
                RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT status EQUAL 1 OR NOT output MATCHES "bad-launch: " OR (HAS_CUDA AND NOT output MATCHES "bad-argument: "))
    message(FATAL_ERROR "The example ended with ${status} and said:\n${output}")
endif()
file(REMOVE_RECURSE ${scratch})
