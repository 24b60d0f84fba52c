#include "smoothing/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace planish::detail {
namespace {

double knob(const char* name, double value) {
  const char* text = std::getenv(name);
  return text ? std::atof(text) : value;
}
#define K(name, value)                         \
  ([] {                                        \
    static const double v = knob(name, value); \
    return v;                                  \
  }())

class Schedule {
 public:
  Schedule(Engine& engine, const Options& options, const Summary& before, Report& report)
      : engine_(engine), options_(options), layout_(engine.layout()), report_(report), now_(before.survey) {}

  void run(bool has_metric, const Summary& before) {
    report_.target = has_metric ? Target::metric : choose_target(before.quality);
    measure_ = has_metric ? Measure::metric : report_.target == Target::input ? Measure::reference : Measure::shape;
    if (layout_.free_nodes == 0) return;
    if (now_.mendable > 0 && left() > 0) untangle();
    floor_ = now_.worst_valid;
    if (measure_ == Measure::reference && left() > 0) engine_.adopt_reference();
    const bool lifts = options_.method == Method::optimize && measure_ != Measure::reference && left() >= 16;
    relax(lifts ? left() * 3 / 5 : left());
    if (lifts) lift();
    if (options_.tolerance == 0) {
      Pass p = pass();
      p.sparse = true;
      engine_.wake_below(-1);
      sweep(p, left());
      report_.stop = report_.stop == Stop::cancelled ? Stop::cancelled : Stop::sweep_limit;
    }
  }

 private:
  [[nodiscard]] int left() const { return report_.stop == Stop::cancelled ? 0 : options_.sweeps - report_.sweeps; }
  [[nodiscard]] Pass pass() const { return basic_pass(layout_, options_, measure_, floor_, now_.worst_valid); }
  [[nodiscard]] double mean() const { return now_.total.value() / layout_.cells; }

  Target choose_target(const Quality& before) {
    if (options_.target != Target::automatic) return options_.target;
    const Index stretched = engine_.count_stretched();
    if (K("TRACE", 0)) std::fprintf(stderr, "stretched %d of %d\n", stretched, layout_.cells);
    if (stretched < std::max(12, layout_.cells / 100)) return Target::shape;
    report_.warnings.push_back(std::to_string(stretched) +
                               " cells look stretched on purpose, so sizes and stretching are kept; use --target shape "
                               "to make every cell regular");
    (void)before;
    return Target::input;
  }

  void sweep(const Pass& pass, int count) {
    for (count = std::min(count, left()); count > 0 && left() > 0;) {
      const int batch =
          options_.on_progress ? std::min(count, options_.every - report_.sweeps % options_.every) : count;
      engine_.sweep(pass, batch);
      count -= batch;
      report_.sweeps += batch;
      if (!options_.on_progress || report_.sweeps % options_.every != 0) continue;
      const Progress progress{report_.sweeps, 0,
                              [this](double* points, double* quality) { engine_.snapshot(points, quality); }};
      if (!options_.on_progress(progress)) report_.stop = Stop::cancelled;
    }
  }

  void look(const char* phase, const Pass& p) {
    now_ = engine_.survey();
    if (K("TRACE", 0))
      std::fprintf(stderr, "%s sweep %d worst %.5f mean %.5f inv %d awake %d w %.2f p %d t %.4f e %g k%d\n", phase,
                   report_.sweeps, now_.worst, mean(), now_.inverted, now_.awake, p.relaxation, 1 << p.lift.squarings,
                   p.lift.level, p.softening, int(p.kernel));
  }

  void untangle() {
    Pass p;
    p.sparse = true;
    p.least_gain = 1e-4F;
    Index fewest = now_.inverted;
    const auto round = [&](double softening, int count) {
      p.softening = static_cast<float>(softening);
      sweep(p, count);
      look("untangle", p);
      if (now_.inverted < fewest) {
        fewest = now_.inverted;
        engine_.keep();
      }
      return now_.mendable == 0 || left() == 0;
    };
    p.tangled_only = true;
    engine_.wake_below(0);
    bool done = false;
    for (int i = 0; i < 4 && !done; ++i) done = round(K("U0", 0.3), 4);
    p.tangled_only = false;
    p.relaxation = K("UW", 1.6);
    if (!done) engine_.wake_below(0);
    for (double e = K("U1", 1); e > 1e-4 && !done; e *= K("UF", 0.8)) done = round(e, K("UN", 20));
    if (now_.inverted > fewest || (now_.inverted == fewest && now_.mendable > 0)) engine_.revert();
    engine_.resample_metric();
    now_ = engine_.survey();
  }

  void relax(int budget) {
    const int start = report_.sweeps;
    engine_.wake_all();
    for (int done = 0; done < budget && left() > 0; done = report_.sweeps - start) {
      Pass p = pass();
      p.sparse = done > 0;
      p.relaxation = static_cast<float>(std::min(K("WMAX", 1.9), 2 - 2 / (1 + K("W0", 2.5) + done * K("W1", 0.15))));
      const int count = std::min(budget - done, std::clamp(done / 2, 6, 100));
      const double was = mean();
      const Index awake = done > 0 ? now_.awake : layout_.free_nodes;
      sweep(p, count);
      look("relax", p);
      const double gain = std::abs(mean() - was) * layout_.free_nodes / awake * (done + count) / count;
      if (now_.awake == 0 || gain < options_.tolerance * K("RT", 1) * mean()) return;
    }
    if (report_.stop != Stop::cancelled) report_.stop = Stop::sweep_limit;
  }

  void lift() {
    const double low = engine_.quality_at(K("LQ", 0.002));
    for (int squarings = K("P0", 3); squarings <= K("P1", 8) && left() > 0; ++squarings) {
      const int start = report_.sweeps;
      const int budget = left() / (K("P1", 8) + 1 - squarings);
      const auto root_of = [&](double x) {
        for (int i = 0; i < squarings; ++i) x = std::sqrt(x);
        return x;
      };
      double level = 0;
      for (int done = 0; done < budget && left() > 0; done = report_.sweeps - start) {
        Pass p = pass();
        p.sparse = true;
        const double wanted = std::max(low, now_.worst_valid * root_of(K("LW", 100)));
        const bool raise = wanted > level * root_of(1.5);
        if (raise) {
          level = wanted;
          engine_.wake_below(level * root_of(K("LK", 10)));
        }
        p.lift = {squarings, static_cast<float>(level), static_cast<float>(root_of(K("LH", 1000))),
                  static_cast<float>(root_of(1e-12))};
        p.relaxation =
            static_cast<float>(std::min(K("LWMAX", 1.9), 2 - 2 / (1 + K("LW0", 2.5) + done * K("LW1", 0.15))));
        p.least_gain *= K("LG", 1);
        const int count = std::min(budget - done, std::clamp(done / 2, int(K("LN", 8)), 100));
        const double was = now_.worst_valid;
        sweep(p, count);
        look("lift", p);
        const double gain = std::abs(now_.worst_valid - was) * (done + count) / count;
        if (now_.awake == 0 || gain < options_.tolerance * K("LT", 1) * was) break;
      }
    }
  }

  Engine& engine_;
  const Options& options_;
  Layout layout_;
  Report& report_;
  Survey now_;
  Measure measure_ = Measure::shape;
  double floor_ = 0;
};

}  // namespace

Pass basic_pass(const Layout& layout, const Options& options, Measure measure, double floor, double worst) {
  // Single precision finds a quality to about 1e-6, so it serves while no cell is worse than this.
  constexpr double float_floor = 1e-3;
  const bool single =
      worst > 2 * float_floor && (measure == Measure::shape || (measure == Measure::metric && layout.plain));
  Pass pass;
  pass.method = options.method;
  if (measure == Measure::shape) {
    pass.kernel = !single ? Kernel::shape_double : layout.plain ? Kernel::shape_plain : Kernel::shape_float;
  } else {
    pass.kernel = measure == Measure::reference ? Kernel::reference
                  : single                      ? Kernel::metric_plain
                                                : Kernel::metric_double;
  }
  pass.floor = single ? std::max(floor, float_floor) : floor;
  pass.margin = single ? 2e-6F
                       : static_cast<float>(measure == Measure::metric ? 1e-7 * floor
                                            : options.lonlat           ? 1e-9
                                                                       : 1e-14);
  pass.least_gain = static_cast<float>(options.tolerance * K("G", 1e-3));
  return pass;
}

void run_schedule(Engine& engine, const Options& options, bool has_metric, const Summary& before, Report& report) {
  Schedule(engine, options, before, report).run(has_metric, before);
}

}  // namespace planish::detail
