llvm.func @f(%a: i32) -> i32 {
  llvm.br ^next(%a : i32)
^next(%b: i32):
  %0 = llvm.add %b, %b : i32
  llvm.return %0 : i32
}
// ----- batched 0
module {
  llvm.func @f(%arg0: i32) -> i32 {
    %0 = llvm.add %arg0, %arg0 : i32
    llvm.return %0 : i32
  }
}
