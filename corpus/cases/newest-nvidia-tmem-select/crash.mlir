module {
  tt.func public @segmented_matmul(%arg0: !tt.ptr<f16> {tt.divisibility = 16 : i32}, %arg1: !tt.ptr<f16> {tt.divisibility = 16 : i32}, %arg2: !tt.ptr<f16> {tt.divisibility = 16 : i32}, %arg3: !tt.ptr<i32> {tt.divisibility = 16 : i32}, %arg4: !tt.ptr<f32> {tt.divisibility = 16 : i32}, %arg5: i32 {tt.divisibility = 16 : i32}, %arg6: i32 {tt.divisibility = 16 : i32}, %arg7: i32 {tt.divisibility = 16 : i32}, %arg8: f32) attributes {noinline = false} {
    %cst = arith.constant dense<0.000000e+00> : tensor<32x64xf16>
    %cst_0 = arith.constant dense<0.000000e+00> : tensor<128x32xf16>
    %c0_i32 = arith.constant 0 : i32
    %cst_1 = arith.constant dense<1.000000e+00> : tensor<128x64xf32>
    %cst_2 = arith.constant dense<0.707106769> : tensor<128x64xf32>
    %cst_3 = arith.constant dense<5.000000e-01> : tensor<128x64xf32>
    %cst_4 = arith.constant dense<0.000000e+00> : tensor<64xf32>
    %cst_5 = arith.constant dense<32> : tensor<128x32xi32>
    %cst_6 = arith.constant dense<0.000000e+00> : tensor<128x64xf32>
    %c32_i32 = arith.constant 32 : i32
    %cst_7 = arith.constant dense<0> : tensor<128xi32>
    %c64_i32 = arith.constant 64 : i32
    %c128_i32 = arith.constant 128 : i32
    %0 = tt.get_program_id x : i32
    %1 = arith.muli %0, %c128_i32 : i32
    %2 = tt.make_range {end = 128 : i32, start = 0 : i32} : tensor<128xi32>
    %3 = tt.splat %1 : i32 -> tensor<128xi32>
    %4 = arith.addi %3, %2 : tensor<128xi32>
    %5 = tt.get_program_id y : i32
    %6 = arith.muli %5, %c64_i32 : i32
    %7 = tt.make_range {end = 64 : i32, start = 0 : i32} : tensor<64xi32>
    %8 = tt.splat %6 : i32 -> tensor<64xi32>
    %9 = arith.addi %8, %7 : tensor<64xi32>
    %10 = tt.make_range {end = 32 : i32, start = 0 : i32} : tensor<32xi32>
    %11 = tt.splat %arg5 : i32 -> tensor<128xi32>
    %12 = arith.cmpi slt, %4, %11 : tensor<128xi32>
    %13 = tt.splat %arg3 : !tt.ptr<i32> -> tensor<128x!tt.ptr<i32>>
    %14 = tt.addptr %13, %4 : tensor<128x!tt.ptr<i32>>, tensor<128xi32>
    %15 = tt.load %14, %12, %cst_7 : tensor<128x!tt.ptr<i32>>
    %16 = tt.expand_dims %4 {axis = 1 : i32} : tensor<128xi32> -> tensor<128x1xi32>
    %17 = tt.splat %arg7 : i32 -> tensor<128x1xi32>
    %18 = arith.muli %16, %17 : tensor<128x1xi32>
    %19 = tt.splat %arg0 : !tt.ptr<f16> -> tensor<128x1x!tt.ptr<f16>>
    %20 = tt.addptr %19, %18 : tensor<128x1x!tt.ptr<f16>>, tensor<128x1xi32>
    %21 = tt.expand_dims %10 {axis = 0 : i32} : tensor<32xi32> -> tensor<1x32xi32>
    %22 = tt.broadcast %20 : tensor<128x1x!tt.ptr<f16>> -> tensor<128x32x!tt.ptr<f16>>
    %23 = tt.broadcast %21 : tensor<1x32xi32> -> tensor<128x32xi32>
    %24 = tt.addptr %22, %23 : tensor<128x32x!tt.ptr<f16>>, tensor<128x32xi32>
    %25 = tt.expand_dims %10 {axis = 1 : i32} : tensor<32xi32> -> tensor<32x1xi32>
    %26 = tt.splat %arg6 : i32 -> tensor<32x1xi32>
    %27 = arith.muli %25, %26 : tensor<32x1xi32>
    %28 = tt.splat %arg1 : !tt.ptr<f16> -> tensor<32x1x!tt.ptr<f16>>
    %29 = tt.addptr %28, %27 : tensor<32x1x!tt.ptr<f16>>, tensor<32x1xi32>
    %30 = tt.expand_dims %9 {axis = 0 : i32} : tensor<64xi32> -> tensor<1x64xi32>
    %31 = tt.broadcast %29 : tensor<32x1x!tt.ptr<f16>> -> tensor<32x64x!tt.ptr<f16>>
    %32 = tt.broadcast %30 : tensor<1x64xi32> -> tensor<32x64xi32>
    %33 = tt.addptr %31, %32 : tensor<32x64x!tt.ptr<f16>>, tensor<32x64xi32>
    %34:3 = scf.for %arg9 = %c0_i32 to %arg7 step %c32_i32 iter_args(%arg10 = %24, %arg11 = %33, %arg12 = %cst_6) -> (tensor<128x32x!tt.ptr<f16>>, tensor<32x64x!tt.ptr<f16>>, tensor<128x64xf32>)  : i32 {
      %65 = tt.splat %arg5 : i32 -> tensor<128x1xi32>
      %66 = arith.cmpi slt, %16, %65 : tensor<128x1xi32>
      %67 = arith.subi %arg7, %arg9 : i32
      %68 = tt.splat %67 : i32 -> tensor<1x32xi32>
      %69 = arith.cmpi slt, %21, %68 : tensor<1x32xi32>
      %70 = tt.broadcast %66 : tensor<128x1xi1> -> tensor<128x32xi1>
      %71 = tt.broadcast %69 : tensor<1x32xi1> -> tensor<128x32xi1>
      %72 = arith.andi %70, %71 : tensor<128x32xi1>
      %73 = tt.load %arg10, %72, %cst_0 : tensor<128x32x!tt.ptr<f16>>
      %74 = tt.splat %67 : i32 -> tensor<32x1xi32>
      %75 = arith.cmpi slt, %25, %74 : tensor<32x1xi32>
      %76 = tt.splat %arg6 : i32 -> tensor<1x64xi32>
      %77 = arith.cmpi slt, %30, %76 : tensor<1x64xi32>
      %78 = tt.broadcast %75 : tensor<32x1xi1> -> tensor<32x64xi1>
      %79 = tt.broadcast %77 : tensor<1x64xi1> -> tensor<32x64xi1>
      %80 = arith.andi %78, %79 : tensor<32x64xi1>
      %81 = tt.load %arg11, %80, %cst : tensor<32x64x!tt.ptr<f16>>
      %82 = tt.expand_dims %15 {axis = 1 : i32} : tensor<128xi32> -> tensor<128x1xi32>
      %83 = tt.splat %arg9 : i32 -> tensor<128x1xi32>
      %84 = arith.cmpi slt, %82, %83 : tensor<128x1xi32>
      %85 = tt.broadcast %84 : tensor<128x1xi1> -> tensor<128x64xi1>
      %86 = arith.select %85, %arg12, %cst_6 : tensor<128x64xi1>, tensor<128x64xf32>
      %87 = tt.dot %73, %81, %86, inputPrecision = tf32 : tensor<128x32xf16> * tensor<32x64xf16> -> tensor<128x64xf32>
      %88 = tt.addptr %arg10, %cst_5 : tensor<128x32x!tt.ptr<f16>>, tensor<128x32xi32>
      %89 = arith.muli %arg6, %c32_i32 : i32
      %90 = tt.splat %89 : i32 -> tensor<32x64xi32>
      %91 = tt.addptr %arg11, %90 : tensor<32x64x!tt.ptr<f16>>, tensor<32x64xi32>
      scf.yield %88, %91, %87 : tensor<128x32x!tt.ptr<f16>>, tensor<32x64x!tt.ptr<f16>>, tensor<128x64xf32>
    }
    %35 = tt.splat %arg8 : f32 -> tensor<128x64xf32>
    %36 = arith.mulf %34#2, %35 : tensor<128x64xf32>
    %37 = tt.splat %arg6 : i32 -> tensor<64xi32>
    %38 = arith.cmpi slt, %9, %37 : tensor<64xi32>
    %39 = tt.splat %arg4 : !tt.ptr<f32> -> tensor<64x!tt.ptr<f32>>
    %40 = tt.addptr %39, %9 : tensor<64x!tt.ptr<f32>>, tensor<64xi32>
    %41 = tt.load %40, %38, %cst_4 : tensor<64x!tt.ptr<f32>>
    %42 = tt.expand_dims %41 {axis = 0 : i32} : tensor<64xf32> -> tensor<1x64xf32>
    %43 = tt.broadcast %42 : tensor<1x64xf32> -> tensor<128x64xf32>
    %44 = arith.addf %36, %43 : tensor<128x64xf32>
    %45 = arith.mulf %44, %cst_3 : tensor<128x64xf32>
    %46 = arith.mulf %44, %cst_2 : tensor<128x64xf32>
    %47 = math.erf %46 : tensor<128x64xf32>
    %48 = arith.addf %47, %cst_1 : tensor<128x64xf32>
    %49 = arith.mulf %45, %48 : tensor<128x64xf32>
    %50 = tt.splat %arg5 : i32 -> tensor<128x1xi32>
    %51 = arith.cmpi slt, %16, %50 : tensor<128x1xi32>
    %52 = tt.splat %arg6 : i32 -> tensor<1x64xi32>
    %53 = arith.cmpi slt, %30, %52 : tensor<1x64xi32>
    %54 = tt.broadcast %51 : tensor<128x1xi1> -> tensor<128x64xi1>
    %55 = tt.broadcast %53 : tensor<1x64xi1> -> tensor<128x64xi1>
    %56 = arith.andi %54, %55 : tensor<128x64xi1>
    %57 = tt.splat %arg6 : i32 -> tensor<128x1xi32>
    %58 = arith.muli %16, %57 : tensor<128x1xi32>
    %59 = tt.splat %arg2 : !tt.ptr<f16> -> tensor<128x1x!tt.ptr<f16>>
    %60 = tt.addptr %59, %58 : tensor<128x1x!tt.ptr<f16>>, tensor<128x1xi32>
    %61 = tt.broadcast %60 : tensor<128x1x!tt.ptr<f16>> -> tensor<128x64x!tt.ptr<f16>>
    %62 = tt.broadcast %30 : tensor<1x64xi32> -> tensor<128x64xi32>
    %63 = tt.addptr %61, %62 : tensor<128x64x!tt.ptr<f16>>, tensor<128x64xi32>
    %64 = arith.truncf %49 : tensor<128x64xf32> to tensor<128x64xf16>
    tt.store %63, %64, %56 : tensor<128x64x!tt.ptr<f16>>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-triton-to-tritongpu{enable-source-remat=false num-ctas=1 num-warps=4 target=cuda:100 threads-per-warp=32}, tritongpu-coalesce, tritongpu-F32DotTC{emu-tf32=true}, triton-nvidia-gpu-assign-cga-layouts, tritongpu-remove-layout-conversions{disable-remat-splitting=false}, triton-nvidia-gpu-optimize-cta-locality, tritongpu-remove-layout-conversions{disable-remat-splitting=false}, tritongpu-optimize-thread-locality, tritongpu-accelerate-matmul, triton-nvidia-check-matmul-two-cta, tritongpu-remove-layout-conversions{disable-remat-splitting=false}, tritongpu-optimize-dot-operands{hoist-layout-conversion=true}, triton-nvidia-optimize-descriptor-encoding, triton-loop-aware-cse, tritongpu-fuse-nested-loops, canonicalize{cse-between-iterations=false    max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true}, triton-licm, tritongpu-optimize-accumulator-init, tritongpu-hoist-tmem-alloc{post-pipeline=false}, tritongpu-promote-lhs-to-tmem, tritongpu-assign-latencies{num-stages=3}, tritongpu-schedule-loops, tritongpu-automatic-warp-specialization{num-stages=3}, tritongpu-pipeline{dump-intermediate-steps=false num-stages=3}, tritongpu-optimize-partition-warps, tritongpu-combine-tensor-select-and-if, tritongpu-hoist-tmem-alloc{post-pipeline=true}, triton-nvidia-gpu-remove-tmem-tokens, canonicalize{cse-between-iterations=false    max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true}, triton-loop-aware-cse, tritongpu-optimize-dot-operands{hoist-layout-conversion=true}, tritongpu-coalesce-async-copy, triton-nvidia-optimize-tmem-layouts, triton-nvidia-tmem-load-reduce, triton-nvidia-tma-lowering, triton-nvidia-gpu-lower-clc, tritongpu-remove-layout-conversions{disable-remat-splitting=false}, triton-nvidia-interleave-tmem, tritongpu-reduce-data-duplication, tritongpu-reorder-instructions, triton-loop-aware-cse, symbol-dce, triton-nvidia-gpu-fence-insertion{compute-capability=100}, triton-nvidia-mma-lowering, triton-nvidia-gpu-hoist-mbarrier-lifecycle{compute-capability=100}, sccp, cse, canonicalize{cse-between-iterations=false    max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
