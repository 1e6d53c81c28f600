func.func @f() {
  return loc("model.py":7:4)
} loc("model.py":1:0)
// ----- alone 0
module {
  func.func @f() {
    return
  }
}
