"""A `main` runs in the dialects that upstream lowers to LLVM."""

import pytest

MATRIX = "%m = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>\n%v = arith.constant dense<[5, 7]> : vector<2xi32>\n"
INDICES = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c4 = arith.constant 4 : index\n"
CORNER = "\n%r = vector.extract %w[1, 0] : i32 from vector<2x2xi32>"


def tosa(name, values, kind):
    return f'%{name} = "tosa.const"() <{{values = dense<{values}> : {kind}}}> : () -> {kind}\n'


# Each body computes %r, an i32.
BODIES = {
    "tosa-elementwise": (
        tosa("t", "[-6, 9]", "tensor<2xi32>")
        + """%a = tosa.abs %t : (tensor<2xi32>) -> tensor<2xi32>
        %s = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<2xi32>) -> tensor<1xi32>
        %r = tensor.extract %s[%c0] : tensor<1xi32>""",
        15,
    ),
    "tosa-matmul": (
        tosa("t", "[1.0, 2.0, 3.0, 4.0]", "tensor<4xf32>")
        + tosa("zero", "0.0", "tensor<1xf32>")
        + """%shape = tosa.const_shape {values = dense<[1, 2, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
        %a = tosa.reshape %t, %shape : (tensor<4xf32>, !tosa.shape<3>) -> tensor<1x2x2xf32>
        %p = tosa.matmul %a, %a, %zero, %zero : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
        %both = tosa.concat %a, %p {axis = 0 : i32} : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<2x2x2xf32>
        %whole = tosa.cast %both : (tensor<2x2x2xf32>) -> tensor<2x2x2xi32>
        %r = tensor.extract %whole[%c1, %c1, %c0] : tensor<2x2x2xi32>""",
        15,
    ),
    "tosa-if": (
        tosa("t", "-6", "tensor<i32>")
        + tosa("yes", "true", "tensor<i1>")
        + """%a = "tosa.cond_if"(%yes, %t) ({
        ^bb0(%x: tensor<i32>):
          %b = tosa.abs %x : (tensor<i32>) -> tensor<i32>
          tosa.yield %b : tensor<i32>
        }, {
        ^bb0(%x: tensor<i32>):
          tosa.yield %x : tensor<i32>
        }) : (tensor<i1>, tensor<i32>) -> tensor<i32>
        %r = tensor.extract %a[] : tensor<i32>""",
        6,
    ),
    "contract": (
        """%w = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
          iterator_types = ["parallel", "parallel", "reduction"]} %m, %m, %m : vector<2x2xi32>, vector<2x2xi32> into vector<2x2xi32>"""
        + CORNER,
        18,
    ),
    "multi_reduction": (
        """%s = vector.multi_reduction <add>, %m, %v [0] : vector<2x2xi32> to vector<2xi32>
        %r = vector.reduction <mul>, %s : vector<2xi32> into i32""",
        9 * 13,
    ),
    "transpose": (
        "%w = vector.transpose %m, [1, 0] : vector<2x2xi32> to vector<2x2xi32>" + CORNER,
        2,
    ),
    "scan": (
        "%w, %last = vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 0 : i64} : vector<2x2xi32>, vector<2xi32>"
        + CORNER,
        4,
    ),
    "outerproduct": ("%w = vector.outerproduct %v, %v : vector<2xi32>, vector<2xi32>" + CORNER, 35),
    "shape_cast": (
        """%w = vector.shape_cast %m : vector<2x2xi32> to vector<4xi32>
        %r = vector.extract %w[2] : i32 from vector<4xi32>""",
        3,
    ),
    "gather": (
        """%memory = memref.alloca() : memref<8xi32>
        %table = arith.constant dense<[10, 11, 12, 13, 14, 15, 16, 17]> : vector<8xi32>
        vector.store %table, %memory[%c0] : memref<8xi32>, vector<8xi32>
        %all = vector.constant_mask [2, 2] : vector<2x2xi1>
        %w = vector.gather %memory[%c0][%m], %all, %m : memref<8xi32>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xi32> into vector<2x2xi32>"""
        + CORNER,
        13,
    ),
    "complex": (
        """%z = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
        %square = complex.mul %z, %z : complex<f32>
        %size = complex.abs %square : complex<f32>
        %near = math.round %size : f32
        %r = arith.fptosi %near : f32 to i32""",
        25,
    ),
    "index": (
        """%square = index.mul %c4, %c4
        %n = index.casts %square : index to i32
        %two = arith.constant 2 : i32
        %r = math.ipowi %n, %two : i32""",
        256,
    ),
    "parallel": (
        """%sum = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%c1) -> index {
          scf.reduce(%i : index) {
          ^bb0(%a: index, %b: index):
            %c = arith.addi %a, %b : index
            scf.reduce.return %c : index
          }
        }
        %r = arith.index_cast %sum : index to i32""",
        7,
    ),
    "forall": (
        """%empty = tensor.empty() : tensor<4xindex>
        %t = scf.forall (%i) in (4) shared_outs(%out = %empty) -> tensor<4xindex> {
          %next = arith.addi %i, %c4 : index
          %one = tensor.from_elements %next : tensor<1xindex>
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %one into %out[%i] [1] [1] : tensor<1xindex> into tensor<4xindex>
          }
        }
        %n = tensor.extract %t[%c1] : tensor<4xindex>
        %r = arith.index_cast %n : index to i32""",
        5,
    ),
    "shape": (
        """%t = tensor.empty(%c4) : tensor<?x3xi32>
        %shape = shape.shape_of %t : tensor<?x3xi32> -> tensor<2xindex>
        %n = shape.num_elements %shape : tensor<2xindex> -> index
        %r = arith.index_cast %n : index to i32""",
        12,
    ),
    "quant": (
        """%f = arith.constant 6.0 : f32
        %q = quant.qcast %f : f32 to !quant.uniform<i8:f32, 2.0>
        %g = quant.dcast %q : !quant.uniform<i8:f32, 2.0> to f32
        %r = arith.fptosi %g : f32 to i32""",
        6,
    ),
    "realloc": (
        """%small = memref.alloc() : memref<2xi32>
        vector.store %v, %small[%c0] : memref<2xi32>, vector<2xi32>
        %large = memref.realloc %small : memref<2xi32> to memref<4xi32>
        %r = memref.load %large[%c1] : memref<4xi32>""",
        7,
    ),
}


@pytest.mark.parametrize("name", BODIES)
def test_a_main_runs_and_serves_as_a_reference(tool, name):
    body, want = BODIES[name]
    path = tool.write(
        "m.mlir", f"func.func @main() -> i32 {{\n{MATRIX}{INDICES}{body}\nreturn %r : i32\n}}"
    )
    result = tool.json("run", path)
    assert (result["printed"], result["undefined"]) == (f"returned {want}\n", [])
    done = tool("replay", path, "--oracle", "miscompile", "--pipeline", "builtin.module(cse)")
    assert "the same before and after" in done.stdout
