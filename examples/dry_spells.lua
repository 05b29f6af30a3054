-- A nature: the longer it has been dry, the less likely rain becomes.
-- forecheck simulate --check knowledge --nature 'lua(file=examples/dry_spells.lua)'

local dry_days = 0 -- Starts afresh in every game.

function forecast(history)
  dry_days = history[#history] == 0 and dry_days + 1 or 0
  return 0.1 + 0.6 / (1 + dry_days)
end
