func.func @f(%c: i1) {
  scf.if %c {
    scf.if %c {
    } else {
      scf.if %c {
        scf.if %c {
          scf.if %c {
            scf.if %c {
              vector.print %c : i1
            }
          }
        }
      }
    }
  }
  return
}
// ----- batched 0
module {
  func.func @f(%arg0: i1) {
    scf.if %arg0 {
    } else {
      scf.if %arg0 {
        scf.if %arg0 {
          scf.if %arg0 {
            scf.if %arg0 {
              vector.print %arg0 : i1
            }
          }
        }
      }
    }
    return
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: i1) {
    scf.if %arg0 {
      scf.if %arg0 {
        scf.if %arg0 {
          scf.if %arg0 {
            scf.if %arg0 {
              vector.print %arg0 : i1
            }
          }
        }
      }
    }
    return
  }
}
// ----- batched 2
module {
  func.func @f(%arg0: i1) {
    scf.if %arg0 {
      scf.if %arg0 {
      } else {
        scf.if %arg0 {
          scf.if %arg0 {
            scf.if %arg0 {
              vector.print %arg0 : i1
            }
          }
        }
      }
    }
    return
  }
}
// ----- all batched
module {
  func.func @f(%arg0: i1) {
    scf.if %arg0 {
      vector.print %arg0 : i1
    }
    return
  }
}
