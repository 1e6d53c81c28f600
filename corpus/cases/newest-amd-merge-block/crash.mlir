#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [64], warpsPerCTA = [4], order = [0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "hip:gfx942", "ttg.threads-per-warp" = 64 : i32} {
  tt.func public @residual_rmsnorm(%arg0: !tt.ptr<bf16> {tt.divisibility = 16 : i32}, %arg1: !tt.ptr<bf16> {tt.divisibility = 16 : i32, tt.pointer_range = 32 : i32}, %arg2: !tt.ptr<bf16> {tt.divisibility = 16 : i32, tt.pointer_range = 32 : i32}, %arg3: !tt.ptr<f32> {tt.divisibility = 16 : i32, tt.pointer_range = 32 : i32}, %arg4: !tt.ptr<f32> {tt.divisibility = 16 : i32, tt.pointer_range = 32 : i32}, %arg5: !tt.ptr<i32> {tt.divisibility = 16 : i32, tt.pointer_range = 32 : i32}, %arg6: !tt.ptr<i32> {tt.divisibility = 16 : i32, tt.pointer_range = 32 : i32}, %arg7: i32 {tt.divisibility = 16 : i32}, %arg8: i32 {tt.divisibility = 16 : i32}, %arg9: i32, %arg10: i32, %arg11: f32) attributes {noinline = false} {
    %cst = arith.constant dense<0.000000e+00> : tensor<512xbf16, #blocked>
    %c512_i32 = arith.constant 512 : i32
    %cst_0 = arith.constant dense<1.000000e+00> : tensor<512xf32, #blocked>
    %cst_1 = arith.constant dense<0.000000e+00> : tensor<512xf32, #blocked>
    %c0_i32 = arith.constant 0 : i32
    %0 = tt.get_program_id x : i32
    %1 = tt.make_range {end = 512 : i32, start = 0 : i32} : tensor<512xi32, #blocked>
    %2 = arith.cmpi slt, %0, %arg9 : i32
    cf.cond_br %2, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %3 = tt.addptr %arg5, %0 : !tt.ptr<i32>, i32
    %4 = tt.load %3 : !tt.ptr<i32>
    %5 = arith.cmpi slt, %4, %c0_i32 : i32
    cf.cond_br %5, ^bb3, ^bb4
  ^bb2:  // pred: ^bb0
    %6 = arith.subi %0, %arg9 : i32
    %7 = arith.muli %6, %arg8 : i32
    %8 = tt.addptr %arg1, %7 : !tt.ptr<bf16>, i32
    %9 = tt.load %arg6 : !tt.ptr<i32>
    cf.br ^bb5(%9, %8 : i32, !tt.ptr<bf16>)
  ^bb3:  // pred: ^bb1
    tt.return
  ^bb4:  // pred: ^bb1
    %10 = arith.extsi %4 : i32 to i64
    %11 = arith.extsi %arg8 : i32 to i64
    %12 = arith.muli %10, %11 : i64
    %13 = tt.addptr %arg0, %12 : !tt.ptr<bf16>, i64
    %14 = tt.addptr %arg6, %4 : !tt.ptr<i32>, i32
    %15 = tt.load %14 : !tt.ptr<i32>
    cf.br ^bb5(%15, %13 : i32, !tt.ptr<bf16>)
  ^bb5(%16: i32, %17: !tt.ptr<bf16>):  // 2 preds: ^bb2, ^bb4
    %18 = arith.cmpi eq, %arg10, %c0_i32 : i32
    %19 = tt.addptr %arg3, %16 : !tt.ptr<f32>, i32
    %20 = arith.select %18, %arg3, %19 : !tt.ptr<f32>
    %21 = tt.splat %arg7 : i32 -> tensor<512xi32, #blocked>
    %22 = arith.muli %0, %arg7 : i32
    %23 = tt.addptr %arg2, %22 : !tt.ptr<bf16>, i32
    %24 = scf.for %arg12 = %c0_i32 to %arg7 step %c512_i32 iter_args(%arg13 = %cst_1) -> (tensor<512xf32, #blocked>)  : i32 {
      %35 = tt.splat %arg12 : i32 -> tensor<512xi32, #blocked>
      %36 = arith.addi %35, %1 : tensor<512xi32, #blocked>
      %37 = arith.cmpi slt, %36, %21 : tensor<512xi32, #blocked>
      %38 = tt.addptr %17, %arg12 : !tt.ptr<bf16>, i32
      %39 = tt.splat %38 : !tt.ptr<bf16> -> tensor<512x!tt.ptr<bf16>, #blocked>
      %40 = tt.addptr %39, %1 : tensor<512x!tt.ptr<bf16>, #blocked>, tensor<512xi32, #blocked>
      %41 = tt.load %40, %37, %cst : tensor<512x!tt.ptr<bf16>, #blocked>
      %42 = arith.extf %41 : tensor<512xbf16, #blocked> to tensor<512xf32, #blocked>
      %43 = tt.addptr %23, %arg12 : !tt.ptr<bf16>, i32
      %44 = tt.splat %43 : !tt.ptr<bf16> -> tensor<512x!tt.ptr<bf16>, #blocked>
      %45 = tt.addptr %44, %1 : tensor<512x!tt.ptr<bf16>, #blocked>, tensor<512xi32, #blocked>
      %46 = tt.load %45, %37, %cst : tensor<512x!tt.ptr<bf16>, #blocked>
      %47 = arith.extf %46 : tensor<512xbf16, #blocked> to tensor<512xf32, #blocked>
      %48 = arith.addf %42, %47 : tensor<512xf32, #blocked>
      %49 = arith.mulf %48, %48 : tensor<512xf32, #blocked>
      %50 = arith.addf %arg13, %49 : tensor<512xf32, #blocked>
      scf.yield %50 : tensor<512xf32, #blocked>
    }
    %25 = "tt.reduce"(%24) <{axis = 0 : i32}> ({
    ^bb0(%arg12: f32, %arg13: f32):
      %35 = arith.addf %arg12, %arg13 : f32
      tt.reduce.return %35 : f32
    }) : (tensor<512xf32, #blocked>) -> f32
    %26 = arith.sitofp %arg7 : i32 to f32
    %27 = arith.divf %25, %26 : f32
    %28 = arith.addf %27, %arg11 : f32
    %29 = math.rsqrt %28 : f32
    %30 = tt.addptr %arg4, %0 : !tt.ptr<f32>, i32
    tt.store %30, %29 : !tt.ptr<f32>
    %31 = tt.splat %arg7 : i32 -> tensor<512xi32, #blocked>
    %32 = arith.muli %0, %arg7 : i32
    %33 = tt.addptr %arg2, %32 : !tt.ptr<bf16>, i32
    %34 = tt.splat %29 : f32 -> tensor<512xf32, #blocked>
    scf.for %arg12 = %c0_i32 to %arg7 step %c512_i32  : i32 {
      %35 = tt.splat %arg12 : i32 -> tensor<512xi32, #blocked>
      %36 = arith.addi %35, %1 : tensor<512xi32, #blocked>
      %37 = arith.cmpi slt, %36, %31 : tensor<512xi32, #blocked>
      %38 = tt.addptr %17, %arg12 : !tt.ptr<bf16>, i32
      %39 = tt.splat %38 : !tt.ptr<bf16> -> tensor<512x!tt.ptr<bf16>, #blocked>
      %40 = tt.addptr %39, %1 : tensor<512x!tt.ptr<bf16>, #blocked>, tensor<512xi32, #blocked>
      %41 = tt.load %40, %37, %cst : tensor<512x!tt.ptr<bf16>, #blocked>
      %42 = arith.extf %41 : tensor<512xbf16, #blocked> to tensor<512xf32, #blocked>
      %43 = tt.addptr %33, %arg12 : !tt.ptr<bf16>, i32
      %44 = tt.splat %43 : !tt.ptr<bf16> -> tensor<512x!tt.ptr<bf16>, #blocked>
      %45 = tt.addptr %44, %1 : tensor<512x!tt.ptr<bf16>, #blocked>, tensor<512xi32, #blocked>
      %46 = tt.load %45, %37, %cst : tensor<512x!tt.ptr<bf16>, #blocked>
      %47 = arith.extf %46 : tensor<512xbf16, #blocked> to tensor<512xf32, #blocked>
      %48 = arith.addf %42, %47 : tensor<512xf32, #blocked>
      %49 = arith.mulf %48, %34 : tensor<512xf32, #blocked>
      %50 = tt.addptr %20, %arg12 : !tt.ptr<f32>, i32
      %51 = tt.splat %50 : !tt.ptr<f32> -> tensor<512x!tt.ptr<f32>, #blocked>
      %52 = tt.addptr %51, %1 : tensor<512x!tt.ptr<f32>, #blocked>, tensor<512xi32, #blocked>
      %53 = tt.load %52, %37, %cst_1 : tensor<512x!tt.ptr<f32>, #blocked>
      %54 = arith.addf %53, %cst_0 : tensor<512xf32, #blocked>
      %55 = arith.mulf %49, %54 : tensor<512xf32, #blocked>
      %56 = arith.truncf %55 : tensor<512xf32, #blocked> to tensor<512xbf16, #blocked>
      tt.store %45, %56, %37 : tensor<512x!tt.ptr<bf16>, #blocked>
    }
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-coalesce, tritongpu-F32DotTC{emu-tf32=false}, tritongpu-remove-layout-conversions{disable-remat-splitting=false}, tritongpu-optimize-thread-locality, tritonamdgpu-accelerate-matmul{gfx-arch=gfx942 kPack=1 matrix-instruction-size=0}, tritongpu-remove-layout-conversions{disable-remat-splitting=false}, tritonamdgpu-optimize-epilogue, tritonamdgpu-optimize-dot-operands{gfx-arch=gfx942}, tt.func(tritonamdgpu-hoist-layout-conversions,tritonamdgpu-sink-layout-conversions), tritongpu-fuse-nested-loops, canonicalize{cse-between-iterations=false    max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true}, triton-licm, canonicalize{cse-between-iterations=false    max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true}, tritonamdgpu-optimize-descriptor-encoding, tritonamdgpu-schedule-loops{num_stages=2}, tritonamdgpu-pipeline{use_async_copy=false use_pingpong=true}, tritonamdgpu-convert-tensor-ops, canonicalize{cse-between-iterations=false    max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true}, tritongpu-remove-layout-conversions{disable-remat-splitting=false}, tritongpu-reduce-data-duplication, tt.func(tritonamdgpu-in-thread-transpose), tritongpu-remove-layout-conversions{disable-remat-splitting=false}, tt.func(tritonamdgpu-move-up-prologue-loads), tritonamdgpu-block-pingpong{num-stages=2}, tt.func(tritonamdgpu-canonicalize-pointers{enable-large-tensor-ptr-canon=false}), canonicalize{cse-between-iterations=false    max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true}, tritonamdgpu-convert-buffer-ops{allow-buffer-atomics=true analyze-small-tensor-ofst=false gfx-arch=gfx942}, tt.func(tritonamdgpu-optimize-buffer-op-ptr), tritonamdgpu-fold-true-cmpi, tt.func(tritonamdgpu-prepare-if-combining), canonicalize{cse-between-iterations=false    max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true}, cse, symbol-dce)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
