"""Lets `torch.compile` trace a program as it would on a GPU, with fake tensors on "cuda"."""

from __future__ import annotations

import ctypes
import inspect
import math
import types
from typing import Any

from .. import frames, journal
from . import callbacks, placement, tensors
from .launch import Launcher
from .placement import GPU, torch


def patch_fake_tensors(module: Any) -> None:
    """Have fake tensors keep away from CUDA, as they do where it is not available."""
    module.FakeTensorMode.avoid_device_init = True
    module.init_gpu_context = lambda *_device: None
    _lend_device_guard()


def _lend_device_guard() -> None:
    """Give "cuda" the device guard of "meta", which does nothing, if this build has none for it.

    Autograd aborts the process when it meets a fake tensor whose device has no guard.
    """
    cuda, meta = int(torch.autograd.DeviceType.CUDA), int(torch.autograd.DeviceType.Meta)
    try:
        guards = (ctypes.c_void_p * (meta + 1)).in_dll(
            ctypes.CDLL(torch._C.__file__), "_ZN3c104impl26device_guard_impl_registryE"
        )
    except ValueError as error:
        raise AttributeError(str(error)) from None
    guards[cuda] = guards[cuda] or guards[meta]


def patch_config(config: Any) -> None:
    # The CPU's generator has none of the state that a CUDA graph can save.
    if hasattr(config, "graphsafe_rng_functionalization"):
        config.graphsafe_rng_functionalization = False


def patch_frames(module: Any) -> None:
    for code in (tensors.Mode.__torch_function__.__code__, Launcher.__call__.__code__):
        frames.skip(module, code, with_callees=True)
    frames.skip(module, callbacks.watched(len).__code__, with_callees=False)


def patch_tracer(module: Any) -> None:
    """Dynamo turns all modes off while it compiles. Ours must be on, to say where the inputs are."""
    module.InstructionTranslator.run = callbacks.watched(module.InstructionTranslator.run)


def patch_guards(module: Any) -> None:
    """Dynamo's guards see only CPU tensors, so add one that tells them from those on the GPU."""
    match = module.GuardBuilder.TENSOR_MATCH
    # Two signatures differ between releases.
    takes_guards = "name" not in inspect.signature(module.GuardBuilder.get).parameters
    add = torch._C._dynamo.guards.GuardManager.add_lambda_guard
    user_stack = [None] if "arg2" in add.__doc__ else []

    def match_place(self: Any, guard: Any, value: Any = None) -> None:
        match(self, guard, value)
        if module.match_on_id_for_tensor(guard):
            return
        manager = self.get_guard_manager(guard)
        if isinstance(value, module.TensorWeakRef):
            value = value()
        if value is None:
            value = self.get(guard if takes_guards else guard.name)
        on_gpu = placement.of(value) == GPU
        reason = [f"{guard.name}.is_cuda == {on_gpu}"]
        manager.add_lambda_guard(lambda x: (placement.of(x) == GPU) == on_gpu, reason, *user_stack)

    module.GuardBuilder.TENSOR_MATCH = match_place


_aten = torch.ops.aten


@tensors.handles(
    torch._C._nn.scaled_dot_product_attention,
    _aten.scaled_dot_product_attention,
    _aten.scaled_dot_product_attention.default,
)
def _attention(function: Any, *args: Any, **kwargs: Any) -> Any:
    operands = placement.tensors_in((*args, *kwargs.values()))
    if tensors.is_traced(operands) and operands[0].is_cuda:
        return _traced_attention(*args, **kwargs)
    return tensors.compute(function, *args, **kwargs)


@tensors.handles(torch.nn.functional.multi_head_attention_forward)
def _multi_head_attention(function: Any, *args: Any, **kwargs: Any) -> Any:
    """The mode is off inside this function, so call a copy of it that calls our attention."""
    if tensors.is_traced([args[0]]) and args[0].is_cuda:
        names = {**function.__globals__, "scaled_dot_product_attention": _traced_attention}
        function = types.FunctionType(function.__code__, names, None, function.__defaults__)
    return tensors.compute(function, *args, **kwargs)


def _traced_attention(
    query: Any,
    key: Any,
    value: Any,
    attn_mask: Any = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    """PyTorch asks the GPU which fused attention to call. Call the CPU's, as opaque to Inductor."""
    if torch.is_autocast_enabled("cuda"):
        query, key, value = (x.to(torch.get_autocast_dtype("cuda")) for x in (query, key, value))
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        attn_mask = torch.where(attn_mask, 0.0, -math.inf)
    if attn_mask is not None:
        attn_mask = attn_mask.to(query.dtype)
    if (
        dropout_p == 0
        and all(x.dim() == 4 and x.size(3) == query.size(3) for x in (query, key, value))
        and query.size(0) == key.size(0)
        and (query.size(1) == key.size(1) or (enable_gqa and torch.__version__ >= "2.11"))
        and all(x.stride(3) == 1 for x in (query, key, value))
        and (attn_mask is None or (attn_mask.dim() in (2, 4) and not attn_mask.requires_grad))
    ):
        fused = _aten._scaled_dot_product_flash_attention_for_cpu
        return fused(query, key, value, 0.0, is_causal, attn_mask=attn_mask, scale=scale)[0]
    journal.warn(
        "torch.compile expands scaled_dot_product_attention on the stand-in GPU, so it may "
        "generate kernels that it would not on a real one"
    )
    return _aten._scaled_dot_product_attention_math(
        query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
    )[0]
