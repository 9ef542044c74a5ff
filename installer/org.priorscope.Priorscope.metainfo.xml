<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.priorscope.Priorscope</id>
  <name>Priorscope</name>
  <summary>Restore pictures with learned energy priors</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Priorscope removes noise, blur, dust and holes from photographs and microscope stacks, and shows each iteration
      as it happens. It also shows what a prior believes, trains new ones, and has live lessons on the methods.
    </p>
  </description>
  <launchable type="desktop-id">priorscope.desktop</launchable>
  <provides>
    <binary>priorscope</binary>
    <binary>priorscope-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
