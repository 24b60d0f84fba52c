"""CuPy and PyTorch arrays give the same bits as NumPy's. PLANISH_REQUIRE_GPU=1 turns each skip into a failure."""

import gc
import importlib
import os
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import planish


def need(name):
    give_up = pytest.fail if os.environ.get("PLANISH_REQUIRE_GPU") == "1" else pytest.skip
    if not planish.hardware().devices:
        give_up(f"no GPU: {planish.hardware().no_device_reason}")
    try:
        return importlib.import_module(name)
    except ImportError:
        give_up(f"{name} is not installed")


def cupy_tools():
    cupy = need("cupy")
    source = 'extern "C" __global__ void spin() { for (auto t = clock64(); clock64() - t < 400000000;) {} }'
    spin = cupy.RawKernel(source, "spin")
    return SimpleNamespace(
        up=cupy.array,
        down=cupy.asnumpy,
        stream=lambda: cupy.cuda.Stream(non_blocking=True),
        stall=lambda: spin((1,), (1,), ()),
        wait=cupy.cuda.Device().synchronize,
    )


def torch_tools():
    torch = need("torch")
    return SimpleNamespace(
        up=lambda array: torch.tensor(array, device="cuda"),
        down=lambda tensor: tensor.cpu().numpy(),
        stream=lambda: torch.cuda.stream(torch.cuda.Stream()),
        stall=lambda: torch.cuda._sleep(400_000_000),
        wait=torch.cuda.synchronize,
    )


@pytest.fixture(params=[cupy_tools, torch_tools], ids=["cupy", "torch"])
def gpu(request):
    return request.param()


@pytest.mark.parametrize(("real", "integer"), [(np.float64, np.int64), (np.float32, np.int32)])
@pytest.mark.parametrize("method", ["optimize", "laplacian", "midpoint"])
def test_same_bits_as_the_host(gpu, grid, method, real, integer):
    points, cells = grid(60)
    points, cells = points.astype(real), cells.astype(integer)
    expected = planish.smooth(points, cells, method=method, backend="cpu")
    given = gpu.up(points)
    result = planish.smooth(given, gpu.up(cells), method=method)
    assert type(result.points) is type(given)
    assert (result.report.backend, result.report.after) == ("cuda", expected.report.after)
    for name in "points", "quality", "quality_before", "colors":
        assert_array_equal(gpu.down(getattr(result, name)), getattr(expected, name), strict=True)
    assert_array_equal(gpu.down(given), points)
    assert_array_equal(gpu.down(planish.quality(given, cells).values), expected.quality_before)


@pytest.mark.parametrize("inplace", [False, True])
def test_flips(gpu, grid, inplace):
    points, cells = grid(30)
    points[:, 0] += 0.5 * points[:, 1]
    labels, density = np.arange(len(cells)) // 580, np.arange(len(cells)) / 7
    options = {"flip": True, "target": "shape"}  # by default, a sheared grid is kept
    expected = planish.smooth(points, cells, **options, labels=labels, cell_fields={"u": density}, backend="cpu")
    given = gpu.up(cells)
    fields = {"u": gpu.up(density)}
    result = planish.smooth(
        gpu.up(points), given, **options, labels=gpu.up(labels), cell_fields=fields, inplace=inplace
    )
    assert result.report.flips == expected.report.flips > 0
    assert_array_equal(gpu.down(result.cells), expected.cells, strict=True)
    assert_array_equal(gpu.down(result.cell_fields["u"]), expected.cell_fields["u"])
    assert_array_equal(gpu.down(given), expected.cells if inplace else cells)


def test_constraints_metric_and_fields(gpu, grid):
    points, cells = grid(30, quads=True)
    arrays = {
        "metric": 0.02 + 0.03 * points[:, 0],
        "pinned": np.arange(900) % 17 == 0,
        "regions": np.arange(len(cells)) // 290,
        "lines": np.array([[64, 65]]),
    }
    expected = planish.smooth(points, cells, fields={"u": points**2}, backend="cpu", **arrays)
    arrays = {name: gpu.up(array) for name, array in arrays.items()}
    result = planish.smooth(gpu.up(points), gpu.up(cells), fields={"u": gpu.up(points**2)}, **arrays)
    assert_array_equal(gpu.down(result.points), expected.points)
    assert_array_equal(gpu.down(result.fields["u"]), expected.fields["u"])


@pytest.mark.parametrize("keyword", ["reference", "adapt"])
def test_following_and_adapting(gpu, grid, keyword):
    rest, cells = grid(30)
    points = np.where(rest[:, :1] == 1, rest * [0.4, 1], rest) if keyword == "reference" else rest
    given = rest if keyword == "reference" else np.tanh(20 * rest[:, 0] - 10)
    expected = planish.smooth(points, cells, boundary="slide", backend="cpu", **{keyword: given})
    result = planish.smooth(gpu.up(points), gpu.up(cells), boundary="slide", **{keyword: gpu.up(given)})
    assert_array_equal(gpu.down(result.points), expected.points)
    if keyword == "adapt":
        assert_array_equal(gpu.down(result.adapted_metric), expected.adapted_metric)


@pytest.mark.parametrize("made_on_this_stream", [True, False])
def test_waits_for_work_queued_on_the_current_stream(gpu, grid, made_on_this_stream):
    points, cells = grid(60)
    expected = planish.smooth(2 * points, cells, backend="cpu").points
    given, cells = gpu.up(points), gpu.up(cells)
    given *= 1  # loading a kernel for the first time would wait for the stall
    smoother = planish.Smoother(given, cells)
    planish.smooth(given, cells)
    gpu.wait()
    with gpu.stream():
        gpu.stall()
        given *= 2
        if made_on_this_stream:
            planish.smooth(given, cells, inplace=True)
        else:
            smoother.smooth()
        assert_array_equal(gpu.down(given), expected)


def test_a_smoother_on_a_slice(gpu, grid):
    points, cells = grid(40)
    wide = gpu.up(np.column_stack([points, points]))
    on_host, on_device = planish.Smoother(points, cells, backend="cpu"), planish.Smoother(wide[:, :2], gpu.up(cells))
    for _ in range(3):
        points[500] += 0.005
        wide[500, :2] += 0.005
        assert on_device.smooth().after == on_host.smooth().after
        assert_array_equal(gpu.down(wide), np.column_stack([points, grid(40)[0]]))


def test_bad_arguments_change_nothing(gpu, grid):
    points, cells = grid()
    given = gpu.up(points)
    with pytest.raises(TypeError, match="cells is on a GPU"):
        planish.smooth(points, gpu.up(cells))
    cells[7, 1] = 10**6
    with pytest.raises(planish.MeshError, match="cell 7"):
        planish.smooth(given, gpu.up(cells), inplace=True)
    assert_array_equal(gpu.down(given), points)


def test_libraries_can_be_mixed(grid):
    points, cells = grid()
    tools = cupy_tools(), torch_tools()
    for first, second in tools, tools[::-1]:
        result = planish.smooth(first.up(points), second.up(cells))
        assert_array_equal(first.down(result.points), planish.smooth(points, cells, backend="cpu").points)


def test_the_cuda_array_interface_alone_is_enough(gpu, grid):
    cupy = need("cupy")
    points, cells = grid(60)
    expected = planish.smooth(2 * points, cells, backend="cpu").points
    arrays = cupy.array(points), cupy.array(cells)

    def bare(array):
        return SimpleNamespace(owner=array, __cuda_array_interface__=array.__cuda_array_interface__)

    assert_array_equal(gpu.down(planish.smooth(gpu.up(2 * points), bare(arrays[1])).points), expected)
    # The interface names the stream on which the array is still being made.
    producer = cupy_tools()
    given = arrays[0]
    given *= 1  # loading a kernel for the first time would wait for the stall
    producer.wait()
    with producer.stream() as stream:
        producer.stall()
        given *= 2
        interface = bare(given)
    assert interface.__cuda_array_interface__["stream"] == stream.ptr
    assert_array_equal(cupy.asnumpy(planish.smooth(interface, bare(arrays[1])).points), expected)


def test_a_smoother_outlives_the_callers_stream(gpu, grid):
    points, cells = grid(60)
    expected = planish.smooth(points, cells, backend="cpu").points
    for _ in range(20):  # the handle of a dead stream may work by luck
        given = gpu.up(points)
        gpu.wait()
        with gpu.stream():
            smoother = planish.Smoother(given, gpu.up(cells))
        gc.collect()
        smoother.smooth()
        del smoother
        gpu.wait()
        assert_array_equal(gpu.down(given), expected)
