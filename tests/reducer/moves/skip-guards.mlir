func.func @f(%c: i1) {
  cf.cond_br %c, ^b1, ^exit
^b1:
  cf.cond_br %c, ^exit, ^b2
^b2:
  cf.cond_br %c, ^b3, ^exit
^b3:
  cf.cond_br %c, ^exit, ^b4
^b4:
  cf.cond_br %c, ^b5, ^exit
^b5:
  cf.cond_br %c, ^exit, ^b6
^b6:
  vector.print %c : i1
  cf.br ^exit
^exit:
  return
}
// ----- batched 0
module {
  func.func @f(%arg0: i1) {
    cf.cond_br %arg0, ^bb1, ^bb7
  ^bb1:  // pred: ^bb0
    cf.cond_br %arg0, ^bb7, ^bb2
  ^bb2:  // pred: ^bb1
    cf.cond_br %arg0, ^bb3, ^bb7
  ^bb3:  // pred: ^bb2
    cf.cond_br %arg0, ^bb7, ^bb4
  ^bb4:  // pred: ^bb3
    cf.cond_br %arg0, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    cf.br ^bb6
  ^bb6:  // pred: ^bb5
    vector.print %arg0 : i1
    cf.br ^bb7
  ^bb7:  // 6 preds: ^bb0, ^bb1, ^bb2, ^bb3, ^bb4, ^bb6
    return
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: i1) {
    cf.cond_br %arg0, ^bb1, ^bb7
  ^bb1:  // pred: ^bb0
    cf.cond_br %arg0, ^bb7, ^bb2
  ^bb2:  // pred: ^bb1
    cf.cond_br %arg0, ^bb3, ^bb7
  ^bb3:  // pred: ^bb2
    cf.cond_br %arg0, ^bb7, ^bb4
  ^bb4:  // pred: ^bb3
    cf.br ^bb5
  ^bb5:  // pred: ^bb4
    cf.cond_br %arg0, ^bb7, ^bb6
  ^bb6:  // pred: ^bb5
    vector.print %arg0 : i1
    cf.br ^bb7
  ^bb7:  // 6 preds: ^bb0, ^bb1, ^bb2, ^bb3, ^bb5, ^bb6
    return
  }
}
// ----- batched 2
module {
  func.func @f(%arg0: i1) {
    cf.cond_br %arg0, ^bb1, ^bb7
  ^bb1:  // pred: ^bb0
    cf.cond_br %arg0, ^bb7, ^bb2
  ^bb2:  // pred: ^bb1
    cf.cond_br %arg0, ^bb3, ^bb7
  ^bb3:  // pred: ^bb2
    cf.br ^bb4
  ^bb4:  // pred: ^bb3
    cf.cond_br %arg0, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    cf.cond_br %arg0, ^bb7, ^bb6
  ^bb6:  // pred: ^bb5
    vector.print %arg0 : i1
    cf.br ^bb7
  ^bb7:  // 6 preds: ^bb0, ^bb1, ^bb2, ^bb4, ^bb5, ^bb6
    return
  }
}
// ----- batched 3
module {
  func.func @f(%arg0: i1) {
    cf.cond_br %arg0, ^bb1, ^bb7
  ^bb1:  // pred: ^bb0
    cf.cond_br %arg0, ^bb7, ^bb2
  ^bb2:  // pred: ^bb1
    cf.br ^bb3
  ^bb3:  // pred: ^bb2
    cf.cond_br %arg0, ^bb7, ^bb4
  ^bb4:  // pred: ^bb3
    cf.cond_br %arg0, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    cf.cond_br %arg0, ^bb7, ^bb6
  ^bb6:  // pred: ^bb5
    vector.print %arg0 : i1
    cf.br ^bb7
  ^bb7:  // 6 preds: ^bb0, ^bb1, ^bb3, ^bb4, ^bb5, ^bb6
    return
  }
}
// ----- batched 4
module {
  func.func @f(%arg0: i1) {
    cf.cond_br %arg0, ^bb1, ^bb7
  ^bb1:  // pred: ^bb0
    cf.br ^bb2
  ^bb2:  // pred: ^bb1
    cf.cond_br %arg0, ^bb3, ^bb7
  ^bb3:  // pred: ^bb2
    cf.cond_br %arg0, ^bb7, ^bb4
  ^bb4:  // pred: ^bb3
    cf.cond_br %arg0, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    cf.cond_br %arg0, ^bb7, ^bb6
  ^bb6:  // pred: ^bb5
    vector.print %arg0 : i1
    cf.br ^bb7
  ^bb7:  // 6 preds: ^bb0, ^bb2, ^bb3, ^bb4, ^bb5, ^bb6
    return
  }
}
// ----- batched 5
module {
  func.func @f(%arg0: i1) {
    cf.br ^bb1
  ^bb1:  // pred: ^bb0
    cf.cond_br %arg0, ^bb7, ^bb2
  ^bb2:  // pred: ^bb1
    cf.cond_br %arg0, ^bb3, ^bb7
  ^bb3:  // pred: ^bb2
    cf.cond_br %arg0, ^bb7, ^bb4
  ^bb4:  // pred: ^bb3
    cf.cond_br %arg0, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    cf.cond_br %arg0, ^bb7, ^bb6
  ^bb6:  // pred: ^bb5
    vector.print %arg0 : i1
    cf.br ^bb7
  ^bb7:  // 6 preds: ^bb1, ^bb2, ^bb3, ^bb4, ^bb5, ^bb6
    return
  }
}
// ----- all batched
module {
  func.func @f(%arg0: i1) {
    cf.br ^bb1
  ^bb1:  // pred: ^bb0
    cf.br ^bb2
  ^bb2:  // pred: ^bb1
    cf.br ^bb3
  ^bb3:  // pred: ^bb2
    cf.br ^bb4
  ^bb4:  // pred: ^bb3
    cf.br ^bb5
  ^bb5:  // pred: ^bb4
    cf.br ^bb6
  ^bb6:  // pred: ^bb5
    vector.print %arg0 : i1
    cf.br ^bb7
  ^bb7:  // pred: ^bb6
    return
  }
}
