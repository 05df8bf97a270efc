# Needs OPENAI_API_KEY. For a model on your own machine, write its name instead, such as ollama/llama3.2.
workflows: [./workflows]
workspace: ./workspace
models:
  default: gpt-4o-mini
