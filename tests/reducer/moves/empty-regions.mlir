func.func private @f(%c: i1, %a: i32) {
  scf.if %c {
    vector.print %a : i32
  } else {
    vector.print %c : i1
  }
  return
}
// ----- alone 0
module {
  func.func private @f(i1, i32)
}
// ----- alone 1
module {
  func.func private @f(%arg0: i1, %arg1: i32) {
    scf.if %arg0 {
      vector.print %arg1 : i32
    }
    return
  }
}
