# Bash completion for islet. The options and commands come from the program itself.

_islet() {
    local program=$1 word=$2 previous=$3 choices
    if [[ $previous == -c && $word =~ ^(.*(verify|adapt)\ +)([a-z0-9]*)$ ]]; then
        # The shell replaces all that follows the opening quote.
        mapfile -t COMPREPLY < <(compgen -P "${BASH_REMATCH[1]}" -W 'tflite xla onnx tfjs tf1' \
            -- "${BASH_REMATCH[3]}")
        return
    elif [[ $previous == -c ]]; then
        # shellcheck disable=SC2016 # The backquotes are Markdown's.
        choices=$("$program" --commands | sed -n '/^## Inspecting/,$ s/^| `\([a-z-]*\).*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$program" --help | grep -oE ' --?[a-z]+')
    else
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _islet islet
