#include "machine/energy.hpp"

#include <chrono>
#include <future>

#include "core/system_files.hpp"
#include "machine/host.hpp"

namespace graphcode::machine {
namespace {

using Work = std::function<void()>;
using Wattmeter = std::function<std::optional<double>()>;

/// Sums the power over time on a thread of its own, for sensors that keep no total.
std::optional<double> integrate(const Wattmeter& watts, const Work& work) {
  constexpr std::chrono::milliseconds interval(20);
  std::future<std::optional<double>> total;
  {
    std::promise<void> working;  // Its end stops the thread, also when the work throws.
    auto last = std::chrono::steady_clock::now();
    total = std::async(std::launch::async,
                       [&watts, interval, last, done = working.get_future()]() mutable {
                         double joules = 0;
                         for (bool finished = false; !finished;) {
                           finished = done.wait_for(interval) == std::future_status::ready;
                           const auto now = std::chrono::steady_clock::now();
                           const auto power = watts();
                           if (!power) return std::optional<double>();
                           joules += *power * std::chrono::duration<double>(now - last).count();
                           last = now;
                         }
                         return std::optional(joules);
                       });
    work();
  }
  return total.get();
}

std::optional<EnergySensor> sampling_sensor(const std::string& source, const Wattmeter& watts) {
  if (!watts()) return std::nullopt;
  return EnergySensor{source, [watts](const Work& work) { return integrate(watts, work); }};
}

bool is_input_rail(const std::string& name) { return name == "POM_5V_IN" || name == "VDD_IN"; }

std::optional<double> read_thousandths(const std::string& path) {
  const auto number = leading_number(read_line(path));
  return number ? std::optional(*number / 1000) : std::nullopt;
}

/// Up to JetPack 4 the driver gives milliwatts; later ones give millivolts and milliamperes.
Wattmeter find_input_rail(const std::string& root) {
  const std::string drivers = root + "/sys/bus/i2c/drivers/";
  const auto folder_of = [](const std::string& path) { return path.substr(0, path.rfind('/')); };
  for (const std::string& label : matching_paths(drivers + "ina3221x/*/iio*/rail_name_?")) {
    if (!is_input_rail(read_line(label))) continue;
    const std::string power = folder_of(label) + "/in_power" + label.back() + "_input";
    return [power] { return read_thousandths(power); };
  }
  for (const std::string& label : matching_paths(drivers + "ina3221/*/hwmon/*/in?_label")) {
    if (!is_input_rail(read_line(label))) continue;
    return [folder = folder_of(label), channel = label[label.rfind('_') - 1]] {
      const auto volts = read_thousandths(folder + "/in" + channel + "_input");
      const auto amperes = read_thousandths(folder + "/curr" + channel + "_input");
      return volts && amperes ? std::optional(*volts * *amperes) : std::nullopt;
    };
  }
  return [] { return std::optional<double>(); };
}

}  // namespace

std::optional<EnergySensor> gpu_energy_sensor(const std::shared_ptr<const Nvml>& nvml) {
  if (!nvml) return std::nullopt;
  if (!nvml->joules()) return sampling_sensor("gpu", [nvml] { return nvml->watts(); });
  return EnergySensor{"gpu", [nvml](const Work& work) {
                        const auto before = nvml->joules();
                        work();
                        const auto after = nvml->joules();
                        const bool counted = before && after && *after > *before;
                        return counted ? std::optional(*after - *before) : std::nullopt;
                      }};
}

std::optional<EnergySensor> board_energy_sensor(const std::string& root) {
  return sampling_sensor("board", find_input_rail(root));
}

std::string board_energy_warning(const std::string& root) {
  if (!jetson_facts(root) || board_energy_sensor(root)) return {};
  const std::vector<std::string> chips =
      matching_paths(root + "/sys/bus/i2c/drivers/ina3221*/[0-9]*-*");
  if (chips.empty())
    return "energy is not measured: this Jetson has no power sensor (the 2 GB Nano has none)";
  return "energy is not measured: the power sensor in " + chips.front() +
         " gives no reading of the board's input; it may be readable only by root, so try sudo";
}

}  // namespace graphcode::machine
