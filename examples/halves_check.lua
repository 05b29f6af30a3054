-- A check: in each half of the record, the forecasts add up to about as many events as happened.
-- forecheck simulate --check 'lua(file=examples/halves_check.lua)' --nature changepoint --forecaster base_rate

local function balanced(record, first, last)
  local surplus, variance = 0, 0
  for day = first, last do
    local p = record.forecasts[day]
    surplus = surplus + record.outcomes[day] - p
    variance = variance + p * (1 - p)
  end
  return math.abs(surplus) <= 2.24 * math.sqrt(variance) -- 2.5% false alarms a half
end

function check(record)
  local middle = record.rows // 2
  return balanced(record, 1, middle) and balanced(record, middle + 1, record.rows)
end
