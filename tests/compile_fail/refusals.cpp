// Each `#ifdef NAME // words` holds a mistake whose first error must have those words, and then its twin,
// which must compile. The script `check` tries each mistake alone and all twins together.

#include <rill/rill.hpp>

#include <utility>
#include <vector>

#ifndef TWINS
#define TWINS 1
#endif

#if TWINS || defined(SCATTER_ON_CLUSTER) || defined(BUFFER_ON_CLUSTER)
#include <rill/distributed/partitioned.hpp>
#endif

using namespace rill;

struct Whole {
  int first, second;
};
RILL_STRUCT(Whole, first, second);

#ifdef MEMBER_LEFT_OUT
struct Partial {
  int first, second;
};
RILL_STRUCT(Partial, first);
#endif

void in_a_kernel(Stream<float, 1> in, Stream<float3, 1> vector, Out<float, 1> out, Out<float3, 1> point,
                 Out<uchar, 1> byte, InOut<float, 1> both, Gather<float, 1> gather, Gather<float, 2> image,
                 Scatter<float, 1> scatter, Atomic<int, 1> bins, Row<float, 2> row, Uniform<float> scale,
                 Instance<1> i) {
#ifdef READ_OUT // an Out cannot be read
  both = out + 1;
#elif TWINS
  out = both + 1;
#endif
#ifdef UPDATE_OUT // an Out cannot be read
  out += 1;
#elif TWINS
  both += 1;
#endif
#ifdef COPY_OUT_TO_OUT // an Out cannot be read
  out = out;
#elif TWINS
  out = both;
#endif
#ifdef READ_OUT_COMPONENT // an Out cannot be read
  out = point.x();
#elif TWINS
  point.x() = in;
#endif
#ifdef READ_SCATTER // a Scatter cannot be read
  out = scatter[i];
#elif TWINS
  out = gather[i];
#endif
#ifdef UPDATE_SCATTER // use Atomic
  scatter[i] += 1;
#elif TWINS
  bins[i] += 1;
#endif
#ifdef MOVE_WITHIN_SCATTER // a Scatter cannot be read
  scatter[0] = scatter[1];
#elif TWINS
  row[0] = row[1];
#endif
#ifdef WRITE_GATHER // a Gather cannot be written
  gather[i] = 1;
#elif TWINS
  scatter[i] = 1;
#endif
#ifdef WRITE_GATHER_FROM_GATHER // a Gather cannot be written
  gather[0] = gather[1];
#elif TWINS
  scatter[0] = gather[1];
#endif
#ifdef WRITE_STREAM // a Stream cannot be written
  in = 1;
#elif TWINS
  out = 1;
#endif
#ifdef UPDATE_STREAM // a Stream cannot be written
  in *= 2;
#elif TWINS
  both *= 2;
#endif
#ifdef WRITE_STREAM_COMPONENT // parts of a Stream or Gather cannot be written
  vector.x() = 1;
#elif TWINS
  point.x() = 1;
#endif
#ifdef WRITE_UNIFORM // a Uniform
  scale = 1;
#elif TWINS
  Var<float>{scale} = 1;
#endif
#ifdef ASSIGN_NAMED_EXPRESSION // declare a Var
  {
    auto sum = in + 1;
    sum = sum + 1;
  }
#elif TWINS
  {
    Var sum = in + 1;
    sum = sum + 1;
  }
#endif
#ifdef ASSIGN_NAMED_ELEMENT // declare a Var
  {
    auto kept = row[0];
    kept = row[1];
  }
#elif TWINS
  {
    Var kept = row[0];
    kept = row[1];
  }
#endif
#ifdef ASSIGN_COUNTER // declare a Var
  for (auto j : range(4)) ++j;
#elif TWINS
  for (Var j : range(4)) ++j;
#endif
#ifdef ASSIGN_CAPTURED_COPY // capture it by reference
  {
    Var count = 0;
    if_(in > 0, [=] { count = 1; });
  }
#elif TWINS
  {
    Var count = 0;
    if_(in > 0, [&] { count = 1; });
  }
#endif
#ifdef COPY_INOUT // an InOut neither copies nor moves
  {
    auto old = both;
    out = old;
  }
#elif TWINS
  {
    const Value old = both;
    out = old;
  }
#endif
#ifdef FLOAT_SUBSCRIPT // a subscript must be an integer
  out = gather[in];
#elif TWINS
  out = gather[cast<int>(in)];
#endif
#ifdef HOST_FLOAT_SUBSCRIPT // a subscript must be an integer
  out = gather[1.0F];
#elif TWINS
  out = gather[1];
#endif
#ifdef SUBSCRIPT_STREAM // declare it Gather
  out = in[i];
#elif TWINS
  out = vector[i];
#endif
#ifdef MISSING_SUBSCRIPT // one subscript for each dimension
  out = image[i] + 1;
#elif TWINS
  out = image[i][i] + 1;
#endif
#ifdef PLAIN_IF // use if_
  if (in > 0) out = 1;
#elif TWINS
  if_(in > 0, [&] { out = 1; });
#endif
#ifdef PLAIN_FOR // use if_, while_, range or select
  for (int j = 0; j < i; ++j) both += 1;
#elif TWINS
  for (auto j : range(i)) both += j;
#endif
#ifdef HOST_CAST // cast<T>(v)
  out = static_cast<float>(i);
#elif TWINS
  out = cast<float>(i);
#endif
#ifdef NARROW_FLOAT // write cast<T>(v) or saturate<T>(v)
  byte = in;
#elif TWINS
  byte = saturate<uchar>(in);
#endif
#ifdef NARROW_INT // write cast<T>(v) or saturate<T>(v)
  byte = i + 1;
#elif TWINS
  byte = cast<uchar>(i + 1);
#endif
#ifdef NARROW_DOUBLE // write cast<T>(v) or saturate<T>(v)
  both += cast<double>(in);
#elif TWINS
  both += 0.5;
#endif
#ifdef OTHER_SHAPE // another shape than its destination
  out = vector;
#elif TWINS
  point = in;
#endif
#ifdef MIXED_LENGTHS // these vectors differ in length
  point = vector + vector.xy();
#elif TWINS
  point.xy() = vector.yz() + vector.xy();
#endif
#ifdef NO_SUCH_COMPONENT // no such component
  out = vector.w();
#elif TWINS
  out = vector.z();
#endif
#ifdef REPEATED_COMPONENT // repeats a component
  point.xx() = 1;
#elif TWINS
  point.xz() = vector.xx();
#endif
#ifdef MAKE_TOO_FEW // one value for each component
  point = make<float3>(in, in);
#elif TWINS
  point = make<float3>(in, in, 0);
#endif
#ifdef FLOAT_REMAINDER // use fmod
  out = in % 2;
#elif TWINS
  out = fmod(in, 2);
#endif
#ifdef CONDITION_LAST // select takes its condition first
  out = select(in, -in, in < 0);
#elif TWINS
  out = select(in < 0, -in, in);
#endif
#ifdef VECTOR_CONDITION // any(v) or all(v)
  if_(vector > 0, [&] { out = 1; });
#elif TWINS
  if_(all(vector > 0), [&] { out = 1; });
#endif
#ifdef WHILE_WITHOUT_LAMBDA // while_ tests again
  while_(both < 9, [&] { both += 1; });
#elif TWINS
  while_([&] { return both < 9; }, [&] { both += 1; });
#endif
#ifdef ELSE_IF_WITHOUT_LAMBDA // else_if tests only
  if_(in > 0, [] {}).else_if(in < 0, [] {});
#elif TWINS
  if_(in > 0, [] {}).else_if([&] { return in < 0; }, [] {});
#endif
#ifdef FLOAT_RANGE // a range counts in integers
  for (auto j : range(in)) both += j;
#elif TWINS
  for (auto j : range(cast<int>(in))) both += j;
#endif
#ifdef SKIPPED_EFFECT // move it into an if_
  out = in > 0 && bins[0].fetch_add(1) > 0;
#elif TWINS
  out = bins[0].fetch_add(1) > 0 && in > 0;
#endif
#ifdef SELECTED_EFFECT // move it into an if_
  out = select(in > 0, gather[bins[0].fetch_add(1)], 0);
#elif TWINS
  const auto ticket = bins[0].fetch_add(1);
  out = select(in > 0, gather[ticket], 0);
#endif
#ifdef READ_ATOMIC // read it with .load()
  out = bins[0];
#elif TWINS
  out = bins[0].load();
#endif
#ifdef ASSIGN_ATOMIC // write .store(v)
  bins[0] = 1;
#elif TWINS
  bins[0].store(1);
#endif
#ifdef INDEXOF_VALUE // argmin
  out = indexof(Value<float>(in));
#elif TWINS
  out = indexof(in);
#endif
#ifdef CALLEE_READS_OUT // InOut would read an Out
  kernel([](InOut<float, 1> x) { x += 1; })(out);
#elif TWINS
  kernel([](InOut<float, 1> x) { x += 1; })(both);
#endif
}

void on_the_host(Buffer<float, 1>& floats, Buffer<float3, 1>& points, Buffer<float, 2>& image) {
#ifdef WRONG_ELEMENT // element type differs
  kernel([](Out<float3, 1> x) { x = 1; })(floats);
#elif TWINS
  kernel([](Out<float3, 1> x) { x = 1; })(points);
#endif
#ifdef WRONG_RANK // rank differs
  kernel([](Out<float, 1> x) { x = 1; })(image);
#elif TWINS
  kernel([](Out<float, 1> x) { x = 1; })(image.slice(0, 1));
#endif
#ifdef CONST_BUFFER // a const buffer binds only to a Stream or Gather
  kernel([](Out<float, 1> x) { x = 1; })(std::as_const(floats));
#elif TWINS
  kernel([](Stream<float, 1>) {})(std::as_const(floats));
#endif
#ifdef TOO_FEW_ARGUMENTS // the number of arguments is wrong
  kernel([](Out<float, 1> x) { x = 1; })();
#elif TWINS
  kernel([](Out<float, 1> x) { x = 1; })(floats);
#endif
#ifdef ARGUMENT_FOR_INSTANCE // the number of arguments is wrong
  kernel([](Instance<1> i, Out<float, 1> x) { x = i; })(0, floats);
#elif TWINS
  kernel([](Instance<1> i, Out<float, 1> x) { x = i; })(floats);
#endif
#ifdef HOST_VECTOR_AS_BUFFER // pass a Buffer or View
  kernel([](Out<float, 1> x) { x = 1; })(std::vector<float>(4));
#elif TWINS
  kernel([](Out<float, 1> x) { x = 1; })(Buffer<float, 1>(4));
#endif
#ifdef BUFFER_AS_UNIFORM // a host value for each Uniform
  kernel([](Uniform<float> a, Out<float, 1> x) { x = a; })(floats, floats);
#elif TWINS
  kernel([](Uniform<float> a, Out<float, 1> x) { x = a; })(2, floats);
#endif
#ifdef PLAIN_PARAMETER // write Uniform<T>
  kernel([](float a, Out<float, 1> x) { x = a; })(2.0F, floats);
#elif TWINS
  kernel([a = 2.0F](Out<float, 1> x) { x = a; })(floats);
#endif
#ifdef GENERIC_LAMBDA // replace each auto
  kernel([](auto x) { x = 1; })(floats);
#elif TWINS
  kernel([](Out<float, 1>& x) { x = 1; })(floats);
#endif
#ifdef RETURNED_VALUE // a kernel returns nothing
  kernel([](Stream<float, 1> x) { return x + 1; })(floats);
#elif TWINS
  kernel([](InOut<float, 1> x) { x = x + 1; })(floats);
#endif
#ifdef MIXED_RANKS // different ranks
  kernel([](Stream<float, 2> a, Out<float, 1> x) { x = a; })(image, floats);
#elif TWINS
  kernel([](Gather<float, 2> a, Out<float, 1> x) { x = a[0][0]; })(image, floats);
#endif
#ifdef NARROW_ATOMIC // an Atomic holds 32- or 64-bit
  static_cast<void>(kernel([](Atomic<short, 1>) {}));
#elif TWINS
  static_cast<void>(kernel([](Atomic<int, 1>) {}));
#endif
#ifdef UNDECLARED_STRUCT // RILL_STRUCT
  static_cast<void>(kernel([](Stream<std::pair<int, int>, 1>) {}));
#elif TWINS
  static_cast<void>(kernel([](Stream<int2, 1>) {}));
#endif
#ifdef MEMBER_LEFT_OUT // list them all
  static_cast<void>(kernel([](Stream<Partial, 1>) {}));
#elif TWINS
  static_cast<void>(kernel([](Stream<Whole, 1>) {}));
#endif
}

#ifdef SCATTER_ON_CLUSTER // cannot be split by rows
void on_a_cluster(Partitioned<int>& a) {
  kernel([](Stream<int, 1> x, Scatter<int, 1> y) { y[x] = 1; })(a, a);
}
#endif
#ifdef BUFFER_ON_CLUSTER // needs all its buffers on the cluster
void on_a_cluster(Partitioned<int>& a, const Buffer<int, 1>& table) {
  kernel([](Gather<int, 1> g, Out<int, 1> y) { y = g[0]; })(table, a);
}
#elif TWINS
void on_a_cluster(Partitioned<int>& a, const Replicated<int>& table) {
  kernel([](Gather<int, 1> g, Out<int, 1> y) { y = g[0]; })(table, a);
}
#endif
