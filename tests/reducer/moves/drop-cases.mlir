func.func @f(%a: i32, %i: index) -> i32 {
  scf.index_switch %i
  case 2 {
    vector.print %a : i32
    scf.yield
  }
  case 5 {
    scf.yield
  }
  default {
  }
  cf.switch %a : i32, [default: ^end(%a : i32), 3: ^twice, 7: ^end(%a : i32)]
^twice:
  %0 = arith.addi %a, %a : i32
  cf.br ^end(%0 : i32)
^end(%r: i32):
  return %r : i32
}
// ----- batched 0
module {
  func.func @f(%arg0: i32, %arg1: index) -> i32 {
    scf.index_switch %arg1 
    case 2 {
      vector.print %arg0 : i32
      scf.yield
    }
    default {
    }
    cf.switch %arg0 : i32, [
      default: ^bb2(%arg0 : i32),
      3: ^bb1,
      7: ^bb2(%arg0 : i32)
    ]
  ^bb1:  // pred: ^bb0
    %0 = arith.addi %arg0, %arg0 : i32
    cf.br ^bb2(%0 : i32)
  ^bb2(%1: i32):  // 3 preds: ^bb0, ^bb0, ^bb1
    return %1 : i32
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: i32, %arg1: index) -> i32 {
    scf.index_switch %arg1 
    case 5 {
      scf.yield
    }
    default {
    }
    cf.switch %arg0 : i32, [
      default: ^bb2(%arg0 : i32),
      3: ^bb1,
      7: ^bb2(%arg0 : i32)
    ]
  ^bb1:  // pred: ^bb0
    %0 = arith.addi %arg0, %arg0 : i32
    cf.br ^bb2(%0 : i32)
  ^bb2(%1: i32):  // 3 preds: ^bb0, ^bb0, ^bb1
    return %1 : i32
  }
}
// ----- batched 2
module {
  func.func @f(%arg0: i32, %arg1: index) -> i32 {
    scf.index_switch %arg1 
    case 2 {
      vector.print %arg0 : i32
      scf.yield
    }
    case 5 {
      scf.yield
    }
    default {
    }
    cf.switch %arg0 : i32, [
      default: ^bb2(%arg0 : i32),
      3: ^bb1
    ]
  ^bb1:  // pred: ^bb0
    %0 = arith.addi %arg0, %arg0 : i32
    cf.br ^bb2(%0 : i32)
  ^bb2(%1: i32):  // 2 preds: ^bb0, ^bb1
    return %1 : i32
  }
}
// ----- batched 3
module {
  func.func @f(%arg0: i32, %arg1: index) -> i32 {
    scf.index_switch %arg1 
    case 2 {
      vector.print %arg0 : i32
      scf.yield
    }
    case 5 {
      scf.yield
    }
    default {
    }
    cf.switch %arg0 : i32, [
      default: ^bb1(%arg0 : i32),
      7: ^bb1(%arg0 : i32)
    ]
  ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb0
    return %0 : i32
  }
}
// ----- all batched
module {
  func.func @f(%arg0: i32, %arg1: index) -> i32 {
    scf.index_switch %arg1 
    default {
    }
    cf.switch %arg0 : i32, [
      default: ^bb1(%arg0 : i32)]
  ^bb1(%0: i32):  // pred: ^bb0
    return %0 : i32
  }
}
