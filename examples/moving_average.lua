-- A forecaster that knows only the outcomes so far.
-- forecheck simulate --check calibration --nature seasonal --forecaster 'lua(file=examples/moving_average.lua)'

local average = 0.5

function forecast(history)
  if #history > 0 then
    average = average + 0.05 * (history[#history] - average)
  end
  return average
end
