module {
  module @inner {
    func.func private @g()
  }
}
// ----- alone 0
module {
  func.func private @g()
}
