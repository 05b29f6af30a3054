# Bash completion for forecheck. It reads the program's own help, so that the two cannot disagree.

_forecheck() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\).*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help-all 2>/dev/null | sed -n 's/^  \(--[a-z-]\+\).*/\1/p')
    choices+=" --help --help-all"
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}

complete -o default -F _forecheck forecheck
