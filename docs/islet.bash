# Bash completion for islet. The options and commands come from the program itself.

_islet() {
    local program=$1 word=$2 previous=$3 choices before=
    local targets='tflite xla onnx tfjs tf1'
    if [[ $previous == -c && $word =~ ^(.*(verify|adapt)\ +)([a-z0-9]*)$ ]]; then
        before=${BASH_REMATCH[1]} word=${BASH_REMATCH[3]} choices=$targets
        [[ ${BASH_REMATCH[2]} == verify ]] && choices+=' ir flow shapes load export converted'
    elif [[ $previous == -c && $word =~ ^(.*\;\ *)?([a-z0-9-]*)$ ]]; then
        before=${BASH_REMATCH[1]} word=${BASH_REMATCH[2]}
        # shellcheck disable=SC2016 # The backquotes are Markdown's.
        choices=$("$program" --commands | sed -n '/^## Inspecting/,$ s/^| `\([a-z0-9-]*\).*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$program" --help | grep -oE ' --?[a-z]+')
    elif [[ $previous == --learn && -n $word ]]; then
        choices=$("$program" --learn | awk '{ print $2 }')
    else
        return
    fi
    # The shell replaces all that follows the opening quote.
    mapfile -t COMPREPLY < <(compgen -P "$before" -W "$choices" -- "$word")
}

complete -o default -F _islet islet
