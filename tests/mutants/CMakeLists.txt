# Planted faults. Each is a wavesim with one source file changed, and a campaign with a fixed seed
# must catch it. The changed file is linked before the library, so it takes the original's place.
function(mutant name source)
  cmake_parse_arguments(PARSE_ARGV 2 mutant "" "FROM;TO;FINDS" "FUZZ")
  set(original "${PROJECT_SOURCE_DIR}/analysis/${source}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
  file(READ "${original}" text)
  string(FIND "${text}" "${mutant_FROM}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "The mutant ${name} no longer applies: ${source} lacks '${mutant_FROM}'")
  endif()
  string(REPLACE "${mutant_FROM}" "${mutant_TO}" text "${text}")
  file(GENERATE OUTPUT "${name}.c" CONTENT "${text}")
  add_executable(${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.c" $<TARGET_OBJECTS:mutant_main>)
  target_link_libraries(${name} PRIVATE commands)
  target_compile_options(${name} PRIVATE -w)
  add_test(NAME mutant-${name}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/catch" $<TARGET_FILE:wavesim> $<TARGET_FILE:${name}>
                   "${mutant_FINDS}" ${mutant_FUZZ})
endfunction()

add_library(mutant_main OBJECT "${PROJECT_SOURCE_DIR}/programs/wavesim/main.c")
target_link_libraries(mutant_main PRIVATE commands)

mutant(dpp-follows-operands uniformity/intrinsics.c
       FROM [[{CROSSES_LANES, "update.dpp mov.dpp mov.dpp8 ]]
       TO [[{FOLLOWS, "update.dpp mov.dpp mov.dpp8"}, {CROSSES_LANES, "]]
       FINDS "^false-uniform: llvm.amdgcn.*dpp" FUZZ --count 400)
mutant(permlane-follows-operands uniformity/intrinsics.c
       FROM [[{CROSSES_LANES, "]] TO [[{FOLLOWS, "permlane*"}, {CROSSES_LANES, "]]
       FINDS "^false-uniform: llvm.amdgcn.permlane" FUZZ --count 1000)
mutant(inreg-of-the-neighbour uniformity/rules.c
       FROM "ir_argument_is_scalar(value)"
       TO "ir_argument_is_scalar(value - (value->index && rules->target.convention == CONVENTION_SHADER))"
       FINDS "^false-uniform: an argument" FUZZ --count 200)
mutant(no-temporal-divergence uniformity/uniformity.c
       FROM "(user = dependences_take_user_after(solver->dependences, cycle))" TO "false"
       FINDS "^false-uniform: a use after a loop" FUZZ --count 200)
mutant(missed-join uniformity/uniformity.c
       FROM "if (!edges.cycle || !edges_agree(phi, edges))"
       TO "if (edges.cycle ? !edges_agree(phi, edges) : block->predecessor_count != 3)"
       FINDS "^false-uniform: a phi at a join" FUZZ --count 400)
mutant(inreg-asks-about-the-value uniformity/uniformity.c
       FROM "return sees_different_rounds(uniformity, value, user) ?" TO "return false ?"
       FINDS "^miscompile by infer-inreg.*loop" FUZZ --passes infer-inreg --count 1000)
mutant(inreg-ignores-a-call rewrite/infer_inreg.c
       FROM "bool *uniform = nodes[callee->index].uniform;"
       TO "if (i == 1) continue; bool *uniform = nodes[callee->index].uniform;"
       FINDS "^miscompile by infer-inreg" FUZZ --passes infer-inreg --count 400)
mutant(undef-phi-skipped rewrite/undef_for_phi.c
       FROM "rewrite_phi(uniformity, &cycles->order[at]->instructions[j], log);" TO ";"
       FINDS "^miscompile.*undef" FUZZ --passes rewrite-undef-for-phi --scalarize --count 400)
mutant(lane-select-wraps-data rewrite/legalize_lane_select.c
       FROM "ir_operand_has_role(intrinsic, operand, ROLE_UNIFORM)"
       TO [[ir_operand_has_role(intrinsic, operand ^ ir_is_intrinsic(call, "llvm.amdgcn.readlane"), ROLE_UNIFORM)]]
       FINDS "^miscompile by legalize-lane-select.*readlane"
       FUZZ --passes legalize-lane-select --count 400)
