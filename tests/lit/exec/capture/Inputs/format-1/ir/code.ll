; ModuleID = 'ir'
source_filename = "/home/me/cache/sources/8e1860380b60.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: norecurse nounwind
define weak hidden i32 @printf(ptr addrspace(4) noundef %format, ...) local_unnamed_addr #0 !dbg !15 {
entry:
  ret i32 0, !dbg !19
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @mirror(ptr addrspace(1) noundef writeonly align 4 captures(none) %out, ptr addrspace(1) noundef readonly align 4 captures(none) %in, ptr addrspace(3) noundef align 4 captures(none) %tile, i32 noundef %n, ptr addrspace(1) noundef readnone align 4 captures(none) %none) local_unnamed_addr #1 !dbg !20 !kernel_arg_addr_space !22 !kernel_arg_access_qual !23 !kernel_arg_type !24 !kernel_arg_base_type !24 !kernel_arg_type_qual !25 !kernel_arg_name !26 {
entry:
  %0 = tail call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !27
  %1 = getelementptr i8, ptr addrspace(4) %0, i64 40, !dbg !27
  %2 = load i64, ptr addrspace(4) %1, align 8, !dbg !27, !tbaa !30
  %3 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !27
  %4 = getelementptr inbounds nuw i8, ptr addrspace(4) %0, i64 12, !dbg !27
  %5 = load i16, ptr addrspace(4) %4, align 4, !dbg !27
  %6 = zext i16 %5 to i32, !dbg !27
  %7 = mul i32 %3, %6, !dbg !27
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !27, !range !32
  %9 = add i32 %7, %8, !dbg !27
  %10 = zext i32 %9 to i64, !dbg !27
  %11 = add i64 %2, %10, !dbg !27
  %sext.i = shl i64 %11, 32, !dbg !33
  %idxprom.i = ashr exact i64 %sext.i, 32, !dbg !33
  %arrayidx.i = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %idxprom.i, !dbg !33
  %12 = load i32, ptr addrspace(1) %arrayidx.i, align 4, !dbg !33, !tbaa !11, !amdgpu.noclobber !18
  %arrayidx4.i = getelementptr inbounds nuw i32, ptr addrspace(3) %tile, i32 %8, !dbg !34
  store i32 %12, ptr addrspace(3) %arrayidx4.i, align 4, !dbg !35, !tbaa !11
  fence syncscope("workgroup") release, !dbg !36, !mmra !37
  tail call void @llvm.amdgcn.s.barrier(), !dbg !36
  fence syncscope("workgroup") acquire, !dbg !36, !mmra !37
  %rem.i = and i32 %8, 1, !dbg !38
  %tobool.not.i = icmp eq i32 %rem.i, 0, !dbg !38
  br i1 %tobool.not.i, label %__clang_ocl_kern_imp_mirror.exit, label %if.then.i, !dbg !38

if.then.i:                                        ; preds = %entry
  %arrayidx8.i = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %idxprom.i
  %13 = sub nsw i32 63, %8
  %arrayidx6.i = getelementptr inbounds i32, ptr addrspace(3) %tile, i32 %13
  %14 = load i32, ptr addrspace(3) %arrayidx6.i, align 4, !dbg !39, !tbaa !11
  %mul.i = mul nsw i32 %14, %n, !dbg !40
  %add.i = add nsw i32 %mul.i, 1, !dbg !41
  store i32 %add.i, ptr addrspace(1) %arrayidx8.i, align 4, !dbg !42, !tbaa !11
  br label %__clang_ocl_kern_imp_mirror.exit, !dbg !43

__clang_ocl_kern_imp_mirror.exit:                 ; preds = %if.then.i, %entry
  ret void, !dbg !44
}

; Function Attrs: alwaysinline convergent mustprogress nofree norecurse nounwind willreturn
define protected void @__clang_ocl_kern_imp_mirror(ptr addrspace(1) noundef writeonly align 4 captures(none) %out, ptr addrspace(1) noundef readonly align 4 captures(none) %in, ptr addrspace(3) noundef align 4 captures(none) %tile, i32 noundef %n, ptr addrspace(1) noundef readnone align 4 captures(none) %none) local_unnamed_addr #2 !dbg !28 !kernel_arg_addr_space !22 !kernel_arg_access_qual !23 !kernel_arg_type !24 !kernel_arg_base_type !24 !kernel_arg_type_qual !25 !kernel_arg_name !26 {
entry:
  %0 = tail call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !45
  %1 = getelementptr i8, ptr addrspace(4) %0, i64 40, !dbg !45
  %2 = load i64, ptr addrspace(4) %1, align 8, !dbg !45, !tbaa !30
  %3 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !45
  %4 = getelementptr inbounds nuw i8, ptr addrspace(4) %0, i64 12, !dbg !45
  %5 = load i16, ptr addrspace(4) %4, align 4, !dbg !45
  %6 = zext i16 %5 to i32, !dbg !45
  %7 = mul i32 %3, %6, !dbg !45
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !45, !range !32
  %9 = add i32 %7, %8, !dbg !45
  %10 = zext i32 %9 to i64, !dbg !45
  %11 = add i64 %2, %10, !dbg !45
  %sext = shl i64 %11, 32, !dbg !46
  %idxprom = ashr exact i64 %sext, 32, !dbg !46
  %arrayidx = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %idxprom, !dbg !46
  %12 = load i32, ptr addrspace(1) %arrayidx, align 4, !dbg !46, !tbaa !11
  %arrayidx4 = getelementptr inbounds nuw i32, ptr addrspace(3) %tile, i32 %8, !dbg !47
  store i32 %12, ptr addrspace(3) %arrayidx4, align 4, !dbg !48, !tbaa !11
  fence syncscope("workgroup") release, !dbg !49, !mmra !37
  tail call void @llvm.amdgcn.s.barrier(), !dbg !49
  fence syncscope("workgroup") acquire, !dbg !49, !mmra !37
  %rem = and i32 %8, 1, !dbg !50
  %tobool.not = icmp eq i32 %rem, 0, !dbg !50
  br i1 %tobool.not, label %if.end, label %if.then, !dbg !50

if.then:                                          ; preds = %entry
  %arrayidx8 = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %idxprom
  %13 = sub nsw i32 63, %8
  %arrayidx6 = getelementptr inbounds i32, ptr addrspace(3) %tile, i32 %13
  %14 = load i32, ptr addrspace(3) %arrayidx6, align 4, !dbg !51, !tbaa !11
  %mul = mul nsw i32 %14, %n, !dbg !52
  %add = add nsw i32 %mul, 1, !dbg !53
  store i32 %add, ptr addrspace(1) %arrayidx8, align 4, !dbg !54, !tbaa !11
  br label %if.end, !dbg !55

if.end:                                           ; preds = %if.then, %entry
  ret void, !dbg !56
}

; Function Attrs: convergent nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #4

attributes #0 = { norecurse nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #1 = { convergent mustprogress nofree norecurse nounwind willreturn "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #2 = { alwaysinline convergent mustprogress nofree norecurse nounwind willreturn "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #3 = { convergent nocallback nofree nounwind willreturn }
attributes #4 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}
!opencl.ocl.version = !{!7, !8}
!llvm.ident = !{!9, !10}
!llvm.errno.tbaa = !{!11}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "/home/me/cache/sources/8e1860380b60.cl", directory: ".", checksumkind: CSK_MD5, checksum: "983047be088ee17944a9c3e75a6a3063")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !{i32 1, !"wchar_size", i32 4}
!6 = !{i32 8, !"PIC Level", i32 1}
!7 = !{i32 1, i32 2}
!8 = !{i32 2, i32 0}
!9 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!10 = !{!"Debian clang version 15.0.5"}
!11 = !{!12, !12, i64 0}
!12 = !{!"int", !13, i64 0}
!13 = !{!"omnipotent char", !14, i64 0}
!14 = !{!"Simple C/C++ TBAA"}
!15 = distinct !DISubprogram(name: "printf", scope: !16, file: !16, line: 4, type: !17, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!16 = !DIFile(filename: "/dev/stdin", directory: "")
!17 = !DISubroutineType(types: !18)
!18 = !{}
!19 = !DILocation(line: 4, column: 72, scope: !15)
!20 = distinct !DISubprogram(name: "mirror", scope: !21, file: !21, line: 3, type: !17, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!21 = !DIFile(filename: "/home/me/cache/sources/8e1860380b60.cl", directory: "", checksumkind: CSK_MD5, checksum: "983047be088ee17944a9c3e75a6a3063")
!22 = !{i32 1, i32 1, i32 3, i32 0, i32 1}
!23 = !{!"none", !"none", !"none", !"none", !"none"}
!24 = !{!"int*", !"int*", !"int*", !"int", !"int*"}
!25 = !{!"", !"const", !"", !"", !""}
!26 = !{!"out", !"in", !"tile", !"n", !"none"}
!27 = !DILocation(line: 5, column: 13, scope: !28, inlinedAt: !29)
!28 = distinct !DISubprogram(name: "mirror", scope: !21, file: !21, line: 3, type: !17, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!29 = distinct !DILocation(line: 4, column: 1, scope: !20)
!30 = !{!31, !31, i64 0}
!31 = !{!"long", !13, i64 0}
!32 = !{i32 0, i32 1024}
!33 = !DILocation(line: 6, column: 15, scope: !28, inlinedAt: !29)
!34 = !DILocation(line: 6, column: 5, scope: !28, inlinedAt: !29)
!35 = !DILocation(line: 6, column: 13, scope: !28, inlinedAt: !29)
!36 = !DILocation(line: 7, column: 5, scope: !28, inlinedAt: !29)
!37 = !{!"amdgpu-synchronize-as", !"local"}
!38 = !DILocation(line: 8, column: 11, scope: !28, inlinedAt: !29)
!39 = !DILocation(line: 9, column: 24, scope: !28, inlinedAt: !29)
!40 = !DILocation(line: 9, column: 18, scope: !28, inlinedAt: !29)
!41 = !DILocation(line: 9, column: 38, scope: !28, inlinedAt: !29)
!42 = !DILocation(line: 9, column: 16, scope: !28, inlinedAt: !29)
!43 = !DILocation(line: 9, column: 9, scope: !28, inlinedAt: !29)
!44 = !DILocation(line: 10, column: 1, scope: !20)
!45 = !DILocation(line: 5, column: 13, scope: !28)
!46 = !DILocation(line: 6, column: 15, scope: !28)
!47 = !DILocation(line: 6, column: 5, scope: !28)
!48 = !DILocation(line: 6, column: 13, scope: !28)
!49 = !DILocation(line: 7, column: 5, scope: !28)
!50 = !DILocation(line: 8, column: 11, scope: !28)
!51 = !DILocation(line: 9, column: 24, scope: !28)
!52 = !DILocation(line: 9, column: 18, scope: !28)
!53 = !DILocation(line: 9, column: 38, scope: !28)
!54 = !DILocation(line: 9, column: 16, scope: !28)
!55 = !DILocation(line: 9, column: 9, scope: !28)
!56 = !DILocation(line: 10, column: 1, scope: !28)
