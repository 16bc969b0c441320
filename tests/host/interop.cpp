#include "host/support.hpp"

#include <rill/interop.hpp>

#include <algorithm>
#include <span>

using namespace rill;
using namespace host_tests;

namespace {

/// What an application has before it turns to Rill.
struct Application {
  cl::Device hardware = opencl::device(default_device());
  cl::Context context{hardware};
  cl::CommandQueue queue{context, hardware};

  [[nodiscard]] cl::Buffer make(std::vector<int> values, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    return {context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int), values.data()};
  }
  [[nodiscard]] std::vector<int> read(const cl::Buffer& buffer, std::size_t first, std::size_t count) const {
    std::vector<int> values(count);
    REQUIRE(queue.enqueueReadBuffer(buffer, CL_TRUE, first * sizeof(int), count * sizeof(int),
                                    values.data()) == CL_SUCCESS);
    return values;
  }
};

} // namespace

TEST_CASE("kernels run on the application's queue and buffers", "[sanitize]") {
  const Application application;
  const Device device = opencl::adopt(application.queue);
  CHECK(opencl::adopt(application.queue) == device);
  CHECK(opencl::adopt(opencl::queue(default_device())) == default_device());
  CHECK(opencl::context(device)() == application.context());

  // In place, through two adoptions of one object, which has to receive the result.
  cl::Buffer own = application.make({3, 2, 1, 0});
  pick(opencl::adopt<const int>(own, Shape{4}, device), Buffer({3, 2, 1, 0}, device),
       opencl::adopt<int>(own, Shape{4}, device));
  CHECK(application.read(own, 0, 4) == counting(4));

  cl::Buffer parent = application.make(counting(2048));
  const cl_buffer_region second_half{4096, 4096};
  const cl::Buffer child =
      parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &second_half);
  pick(opencl::adopt<int>(parent, Shape{2048}, device), Buffer({1025, 1024}, device),
       opencl::adopt<int>(child, Shape{2}, device));
  CHECK(application.read(parent, 1023, 4) == std::vector{1023, 1025, 1024, 1026});

  CHECK_ERROR(ShapeError, opencl::adopt<int>(own, Shape{5}, device),
              ContainsSubstring("16 bytes, too few for the shape {5}"));
  CHECK_ERROR(DeviceError, opencl::adopt<int>(own, Shape{4}), ContainsSubstring("another context"));
  CHECK_ERROR(DeviceError, opencl::adopt<int>(application.make({1}, CL_MEM_READ_ONLY), Shape{1}, device),
              ContainsSubstring("const element type"));
  CHECK_ERROR(DeviceError,
              opencl::adopt(cl::CommandQueue(application.context, application.hardware,
                                             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)),
              ContainsSubstring("runs out of order"));
}

TEST_CASE("an exposed buffer is the same memory for good, and events order its use", "[sanitize]") {
  const Application application;
  const Device device = opencl::adopt(application.queue).new_queue();
  Buffer a(Shape{2, 2}, counting(4), device);
  const View<const int, 2> before = a.snapshot();
  const opencl::Exposed<1> column = opencl::expose(a.slice(1, 1));
  CHECK(column.offset == 1);
  CHECK(column.strides[0] == 2);

  cl::UserEvent gate(application.context);
  const std::vector<cl::Event> conditions{column.ready, gate};
  const int forty = 40;
  cl::Event written;
  application.queue.enqueueWriteBuffer(column.buffer, CL_FALSE, 0, sizeof forty, &forty, &conditions,
                                       &written);
  application.queue.flush();
  opencl::wait_for(device, {written});
  const View<int> flat = a.reshaped(Shape{4});
  add_one(flat, flat);
  gate.setStatus(CL_COMPLETE);
  CHECK(a.to_vector() == std::vector{41, 2, 3, 4});
  CHECK(before.to_vector() == counting(4));

  const View<const int, 2> kept = a.snapshot();
  a.fill(6);
  CHECK(kept.at(0, 0) == 41);
  opencl::mark(device).wait();
  CHECK(application.read(column.buffer, 0, 4) == std::vector(4, 6));
}

TEST_CASE("a dropped buffer that was exposed is not reused", "[sanitize]") {
  const opencl::Exposed<1> exposed = opencl::expose(Buffer{1, 2});
  const Buffer other{8, 9};
  CHECK(opencl::adopt<int>(exposed.buffer, Shape{2}).to_vector() == std::vector{1, 2});
}

TEST_CASE("host memory is wrapped at any alignment", "[sanitize]") {
  const std::size_t skipped = GENERATE(0U, 1U, 3U);
  std::vector<int> host = counting(1003);
  const std::span<int> part = std::span(host).subspan(skipped, 999);
  std::vector<int> expected = host;
  View<int> survivor;
  {
    const Stats before = stats();
    const Wrapped<int> wrapped = wrap(part);
    add_one(wrapped, wrapped);
    wrapped.to_host();
    CHECK(part[998] == expected[skipped + 998] + 1);
    CHECK(stats().copies == before.copies);
    CHECK(stats().uploads - before.uploads == (default_device().is_cpu() ? 0 : 1));
    CHECK_ERROR(ShapeError, wrap(std::as_const(host)), ContainsSubstring("wrapped already"));

    part[0] = 71;
    wrapped.to_device();
    add_one(wrapped, wrapped);
    survivor = wrapped.view({0, 2});
  }
  for (int& value : std::span(expected).subspan(skipped, 999)) value += 2;
  expected[skipped] = 72;
  CHECK(survivor.at(0) == 72);
  survivor.fill(-1);
  CHECK(survivor.at(1) == -1);
  CHECK(host == expected);
}

TEST_CASE("constant host memory is only read", "[sanitize]") {
  static constexpr std::array<int, 3> constants{1, 2, 3};
  const Wrapped<const int> first = wrap(constants);
  first.to_device();
  Buffer<int> out(3);
  pick(first, wrap(std::span(constants).first(2)), out.view({0, 2}));
  CHECK(out.to_vector() == std::vector{2, 3, 0});
}

TEST_CASE("a mapped buffer is a span, and refuses work that would conflict", "[sanitize][oclgrind]") {
  Buffer a(counting(6));
  const View<const int> before = a.snapshot();
  {
    const Mapped tail(a.view({4, 6}));
    std::ranges::fill(tail.span(), 9);
    CHECK_ERROR(DeviceError, a.at(0), ContainsSubstring("mapped to the host"));
  }
  {
    const Mapped all(std::as_const(a));
    CHECK(std::vector(all.begin(), all.end()) == std::vector{0, 1, 2, 3, 9, 9});
    CHECK(a.at(5) == 9);
    CHECK_ERROR(DeviceError, add_one(a, a), ContainsSubstring("mapped to the host"));
  }
  CHECK(before.to_vector() == counting(6));
  CHECK_ERROR(ShapeError, Mapped(a.reshaped(Shape{3, 2}).slice(1, 0)), ContainsSubstring("with gaps"));
  pick(before, Buffer{6}, a.view({0, 1}));
  CHECK_ERROR(KernelFault, Mapped(a), ContainsSubstring("subscript 6"));
  CHECK(a.at(0) == 0);
}

TEST_CASE("asynchronous transfers return before they run, and keep program order", "[sanitize]") {
  const Device device = default_device();
  const std::vector<int> in = counting(1000);
  std::vector<int> out(1000);
  Buffer<int> a(1000);
  add_one(a, a);

  cl::UserEvent gate(opencl::context(device));
  opencl::wait_for(device, {gate});
  const Pending sent = upload_async(a, in);
  add_one(a, a);
  const Pending received = download_async(a, out);
  CHECK_FALSE(received.is_done());
  gate.setStatus(CL_COMPLETE);
  received.wait();
  CHECK(sent.is_done());
  CHECK(out == counting(1000, 1));

  const View<int> odd = a.reshaped(Shape{500, 2}).slice(1, 1);
  upload_async(odd, std::span(in).last(500)).wait();
  download_async(odd, std::span(out).first(500)).wait();
  CHECK(out[499] == 999);
  CHECK_ERROR(ShapeError, download_async(odd, out), ContainsSubstring("1000 elements"));
  pick(odd, Buffer{500}, a.view({0, 1}));
  CHECK_ERROR(KernelFault, download_async(a, out).wait(), ContainsSubstring("subscript 500"));
}
