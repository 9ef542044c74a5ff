<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-priorscope">
    <comment>Priorscope workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="priorscope"/>
    <glob pattern="*.priorscope"/>
  </mime-type>
</mime-info>
